-- What was streamed from an RDF file. Its row is a statement's place among those that were kept.
CREATE OR REPLACE VIEW as_given AS
SELECT rowid + 1 AS row, c0 AS kind, nfc_normalize(c1) AS subject, c2 AS relation, nfc_normalize(c3) AS object
FROM parsed WHERE c3 IS NOT NULL;

CREATE OR REPLACE TABLE terms AS SELECT unnest(from_json($terms, '["VARCHAR"]')) AS subject;

-- Wikidata labels a property as wd:P19 and uses it as wdt:P19. The two are one, and have the same names.
CREATE OR REPLACE TABLE claims AS
SELECT subject, object AS claim FROM as_given WHERE kind = 'claim'
UNION SELECT replace(iri, '/prop/direct/P', '/entity/P'), replace(iri, '/entity/P', '/prop/direct/P')
FROM (SELECT c1 FROM parsed WHERE c0 = 'name' AND contains(c1, '/entity/P') UNION FROM terms) t(iri)
WHERE regexp_matches(iri, '/(entity|prop/direct)/P\d+$');

CREATE OR REPLACE TABLE of_claims AS
SELECT row, kind, claim AS subject, relation, object FROM as_given JOIN claims USING (subject) WHERE kind = 'name'
UNION ALL SELECT NULL, 'same', claim, NULL, subject FROM claims;

-- A number's spelling is the same as its usual one, unless it is also a text: version "1.10" is not "1.1". Then it is respelt.
CREATE OR REPLACE TABLE value_spellings AS
WITH typed AS (SELECT subject AS object, relation, min(object) AS usual FROM as_given WHERE kind = 'spelling' GROUP BY subject, relation)
SELECT *, object IN (
    SELECT object FROM as_given SEMI JOIN typed USING (object) ANTI JOIN typed USING (object, relation) WHERE kind = 'fact'
) AS is_text
FROM typed;

CREATE OR REPLACE VIEW streamed AS
SELECT row, kind, subject, relation, coalesce(usual, object) AS object
FROM as_given LEFT JOIN (FROM value_spellings WHERE is_text) USING (relation, object)
WHERE kind <> 'spelling'
UNION ALL SELECT NULL, 'same', object, relation, usual FROM value_spellings WHERE NOT is_text
UNION ALL FROM of_claims;

-- What is said only of the schema's own terms is annotation. A class may also be an individual, and have facts.
CREATE OR REPLACE TABLE annotations AS
SELECT DISTINCT relation FROM streamed SEMI JOIN terms USING (subject) WHERE kind = 'fact'
EXCEPT SELECT DISTINCT relation FROM streamed ANTI JOIN terms USING (subject) WHERE kind = 'fact' AND EXISTS (FROM terms);

CREATE OR REPLACE VIEW rdf_facts AS
SELECT row, subject, relation, object FROM streamed ANTI JOIN annotations USING (relation) WHERE kind = 'fact';

-- The one to show. A name's `relation` is its distance from a plain English label.
CREATE OR REPLACE TABLE rdf_labels AS
SELECT subject, arg_min(object, (relation, object)) AS object FROM streamed WHERE kind = 'name' AND relation < '4' GROUP BY subject;

CREATE OR REPLACE VIEW statements AS
SELECT subject, relation, object FROM rdf_facts UNION ALL SELECT subject, NULL, object FROM rdf_labels;

CREATE OR REPLACE VIEW synonyms AS
SELECT DISTINCT subject AS name, object AS other, kind = 'same' AS is_entity
FROM streamed ANTI JOIN rdf_labels USING (subject, object)
WHERE kind IN ('name', 'same') AND subject <> object
ORDER BY ALL;

CREATE OR REPLACE VIEW term_labels AS FROM rdf_labels SEMI JOIN terms USING (subject);

CREATE OR REPLACE VIEW bad_lines AS SELECT subject::BIGINT AS row, min(object) AS fault FROM streamed WHERE kind = 'bad' GROUP BY ALL;

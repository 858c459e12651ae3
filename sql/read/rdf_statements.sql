-- What was streamed from an RDF file. Its row is a statement's place among those that were kept.
CREATE OR REPLACE VIEW streamed AS
SELECT rowid + 1 AS row, c0 AS kind, nfc_normalize(c1) AS subject, c2 AS relation, nfc_normalize(c3) AS object
FROM parsed WHERE c3 IS NOT NULL;

CREATE OR REPLACE TABLE terms AS SELECT unnest(from_json($terms, '["VARCHAR"]')) AS subject;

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

-- The screen: triples that say nothing, and those whose relation a closed schema lacks.
CREATE TABLE plain_names AS
SELECT id, letters(name) AS plain, name IN ('?', '??', '???', '-', '--', '...', '_', '[]', '""') AS blank
FROM entities
WHERE $screen AND id NOT IN (SELECT id FROM kb_names);

CREATE TABLE empty_words AS
WITH null_words AS (
    SELECT id FROM plain_names
    WHERE blank OR regexp_full_match(plain, 'unknown|unspecified|not(known|specified|mentioned|stated|given|provided|available|applicable)(in[a-z]+)?')
), type_names AS (
    SELECT id FROM plain_names
    WHERE plain IN (SELECT local_name(name) FROM schema_names WHERE kind = 'type' AND local_name(name) <> '')
), data_types AS (
    -- These can be real names, so a scored triple needs a sentence to show that they are not.
    SELECT id FROM plain_names JOIN entities USING (id)
    WHERE plain IN ('none', 'null', 'nil', 'undefined', 'string', 'number', 'amount', 'date', 'value', 'subject', 'object')
        OR lower(name) = 'n/a' OR id IN (FROM type_names)
), suspects AS MATERIALIZED (
    FROM null_words UNION FROM data_types UNION SELECT id FROM plain_names WHERE plain IN (SELECT local_name(name) FROM relations)
), ends AS MATERIALIZED (
    SELECT id, relation, subject AS entity FROM listed WHERE subject IN (FROM suspects)
    UNION ALL SELECT id, relation, object FROM listed WHERE object IN (FROM suspects)
)
SELECT ends.id, entity, plain = own_name OR entity IN (FROM null_words) AS says_nothing
FROM ends
JOIN plain_names ON plain_names.id = entity
JOIN (SELECT id, key, nullif(local_name(name), '') AS own_name FROM relations) r ON r.id = relation
WHERE plain = own_name OR entity IN (FROM null_words)
    OR (entity IN (FROM type_names) AND r.key IN (SELECT name FROM schema_names WHERE kind = 'relation'))
    OR (entity IN (FROM data_types) AND ends.id NOT IN (SELECT id FROM attestations WHERE NOT unscored AND NOT has_text));

-- A word that the triple's own sentence has was read there, and not made up: there is a film called Unknown. But in
-- "the author is unknown" it is not written as a name.
CREATE TABLE placeholders AS
SELECT id, min(entity) AS entity
FROM empty_words ANTI JOIN (
    SELECT id, entity
    FROM empty_words JOIN numbered_readings USING (id) JOIN (SELECT id AS entity, name FROM entities) USING (entity)
    WHERE CASE
        WHEN words(name) = '' THEN contains(' ' || sentence, ' ' || name)
        WHEN says_nothing THEN name <> lower(name) AND contains(sentence, name)
        ELSE contains(' ' || words(sentence) || ' ', ' ' || words(name) || ' ')
    END
) USING (id, entity)
GROUP BY id;

-- Triples whose names were left without a referent, or have both become one.
CREATE TABLE vague AS SELECT id FROM entities WHERE key IN (FROM vague_names);
CREATE TABLE maybe_idle AS FROM listed WHERE $screen AND (subject = object OR subject IN (FROM vague) OR object IN (FROM vague));
CREATE TABLE idle AS
SELECT maybe_idle.id, CASE
    WHEN subject = object THEN format('both of its names stand for "{}"', s.name)
    ELSE format('"{}" names no one thing', if(subject IN (FROM vague), s.name, o.name))
END AS note
FROM maybe_idle JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object
WHERE subject IN (FROM vague) OR object IN (FROM vague) OR (NOT ends_with(lower(r.name), 'name') AND (s.key, r.key) IN (
    SELECT (subject, relation) FROM scores WHERE subject = object AND stated_subject <> stated_object
));

CREATE VIEW known_relations AS
SELECT name AS key FROM schema_names WHERE kind = 'relation'
UNION SELECT relation FROM kb
UNION SELECT relation FROM constraints
UNION SELECT other FROM constraints WHERE other IS NOT NULL;

CREATE TABLE strays AS
SELECT listed.id, name
FROM listed JOIN relations r ON r.id = relation
WHERE $closed_schema AND key NOT IN (FROM known_relations);

CREATE VIEW unknown_relations AS SELECT name, count(*) AS triples FROM strays GROUP BY name ORDER BY triples DESC, name;

CREATE TABLE screened AS
SELECT id, 'unknown-relation' AS reason, NULL::VARCHAR AS note FROM strays
UNION ALL
SELECT p.id, 'placeholder', format('"{}" is a placeholder', name)
FROM (FROM placeholders ANTI JOIN strays USING (id)) p JOIN entities e ON e.id = entity
UNION ALL
SELECT id, 'placeholder', note FROM idle ANTI JOIN placeholders USING (id) ANTI JOIN strays USING (id);

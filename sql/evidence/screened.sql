-- The screen: triples that say nothing, and those whose relation a closed schema lacks.
CREATE TABLE plain_names AS
SELECT id, letters(name) AS plain, name IN ('?', '??', '???', '-', '--', '...', '_', '[]', '""') AS blank
FROM entities
WHERE $screen AND id IN (SELECT unnest([subject, object]) FROM listed)
    AND id NOT IN (SELECT id FROM kb_names);

CREATE TABLE placeholders AS
WITH empty AS (
    SELECT id FROM plain_names
    WHERE blank OR regexp_full_match(plain, 'unknown|unspecified|not(known|specified|mentioned|stated|given|provided|available|applicable)')
), type_names AS (
    SELECT id FROM plain_names
    WHERE plain IN (SELECT local_name(name) FROM schema_names WHERE kind = 'type' AND local_name(name) <> '')
), doubtful AS (
    -- These can be real names, so they count only where nothing scored the triple.
    SELECT id FROM plain_names JOIN entities USING (id)
    WHERE plain IN ('none', 'null', 'nil', 'undefined', 'string', 'number', 'date', 'value', 'subject', 'object')
        OR lower(name) = 'n/a' OR id IN (FROM type_names)
), ends AS (
    SELECT id, relation, unnest([subject, object]) AS entity FROM listed
)
SELECT ends.id, min(entity) AS entity
FROM ends
JOIN plain_names ON plain_names.id = entity
JOIN (SELECT id, key, nullif(local_name(name), '') AS own_name FROM relations) r ON r.id = relation
WHERE plain = own_name OR entity IN (FROM empty)
    OR (entity IN (FROM type_names) AND r.key IN (SELECT name FROM schema_names WHERE kind = 'relation'))
    OR (entity IN (FROM doubtful) AND ends.id NOT IN (SELECT id FROM attestations WHERE NOT unscored))
GROUP BY ALL;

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
FROM (FROM placeholders ANTI JOIN strays USING (id)) p JOIN entities e ON e.id = entity;

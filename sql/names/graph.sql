-- The names of the mentions and of the KB as the nodes of one graph, for efire/names/graph.py.
CREATE VIEW judged_names AS SELECT kind, unnest([name, other]) AS key, unnest([spelt, other_spelt]) AS name FROM merge_verdicts;

CREATE TABLE entity_nodes AS
WITH counted AS (
    SELECT id, sum(mentions)::BIGINT AS mentions FROM (SELECT unnest([subject, object]) AS id, mentions FROM stated) GROUP BY id
), ours AS (
    SELECT key, name, coalesce(mentions, 0) AS mentions, key IN (SELECT key FROM known_entities) AS known,
        is_opaque(name) OR label IS NOT NULL AS opaque, id AS entity
    FROM entities LEFT JOIN counted USING (id)
    WHERE $every = 1 OR mentions IS NOT NULL
), theirs AS (
    SELECT key, name, 0 AS mentions, true AS known, NOT near OR is_opaque(name) AS opaque FROM known_entities ANTI JOIN entities USING (key)
), judged AS (
    SELECT key, min(name) AS name, 0 AS mentions, false AS known, true AS opaque
    FROM judged_names ANTI JOIN entities USING (key) ANTI JOIN known_entities USING (key)
    WHERE kind = 'entity'
    GROUP BY key
)
SELECT row_number() OVER (ORDER BY key) - 1 AS id, * FROM (FROM ours UNION ALL BY NAME FROM theirs UNION ALL BY NAME FROM judged);

CREATE TABLE relation_nodes AS
WITH listed AS (
    SELECT key, name, 0 AS place FROM relations
    UNION ALL SELECT key, name, 1 FROM known_relations
    UNION ALL SELECT key, name, 2 FROM judged_names WHERE kind = 'relation'
), named AS (
    SELECT key, arg_min(name, (place, name)) AS name, bool_or(place = 1) AS listed FROM listed GROUP BY key
), counted AS (
    SELECT relation AS key, sum(mentions)::BIGINT AS mentions, bool_or(among_others) AS among_others FROM relation_counts GROUP BY key
)
-- Relations that one mention scores side by side are a classifier's labels, and differ.
SELECT row_number() OVER (ORDER BY key) - 1 AS id, key, name, coalesce(mentions, 0) AS mentions,
    listed OR coalesce(among_others, key IN (SELECT relation FROM file_relations)) AS known, is_opaque_relation(name) AS opaque
FROM named LEFT JOIN counted USING (key);

CREATE VIEW edges AS
SELECT subject, relation, object, max(belief) AS belief, bool_or(in_kb) AS in_kb
FROM (
    SELECT s.id AS subject, r.id AS relation, o.id AS object, belief, false AS in_kb
    FROM stated JOIN entity_nodes s ON s.entity = subject JOIN entity_nodes o ON o.entity = object
    JOIN relations ON relations.id = relation JOIN relation_nodes r ON r.key = relations.key
    UNION ALL
    SELECT s.id, r.id, o.id, 1, true
    FROM known_facts JOIN entity_nodes s ON s.key = subject JOIN relation_nodes r ON r.key = relation JOIN entity_nodes o ON o.key = object
)
GROUP BY ALL;

CREATE VIEW declared_slots AS
SELECT 2 * id + (side = 'O')::BIGINT FROM (SELECT key, unnest(unique_sides) AS side FROM known_relations) JOIN relation_nodes USING (key);

CREATE VIEW sighted_nodes AS
SELECT sightings.* REPLACE (s.id AS subject, o.id AS object)
FROM sightings JOIN entity_nodes s ON s.entity = subject JOIN entity_nodes o ON o.entity = object;

CREATE TABLE places AS
SELECT row_number() OVER (ORDER BY text) - 1 AS id, text, any_value(document) AS document
FROM sightings WHERE text IS NOT NULL GROUP BY text;

CREATE VIEW placed_sightings AS SELECT subject, object, id AS place FROM sighted_nodes JOIN places USING (text);

CREATE TABLE node_types AS
SELECT DISTINCT entity, lower(trim(type)) AS type
FROM (
    SELECT entity, unnest(string_split(types, ';')) AS type
    FROM (SELECT unnest([subject, object]) AS entity, unnest([subject_type, object_type]) AS types FROM sighted_nodes
        WHERE coalesce(subject_type, object_type) IS NOT NULL)
);
CREATE VIEW typed_nodes AS SELECT entity, dense_rank() OVER (ORDER BY type) - 1 AS type FROM node_types;

CREATE VIEW nodes AS SELECT 'entity' AS kind, id, key, name FROM entity_nodes UNION ALL SELECT 'relation', id, key, name FROM relation_nodes;

-- Someone who marks a fact right under one name and wrong under another has said that the two differ.
CREATE TABLE node_verdicts AS
WITH parts AS (
    SELECT correct, unnest(['entity', 'relation', 'entity']) AS kind, unnest([subject, relation, object]) AS name,
        unnest([hash(1, relation, object), hash(2, subject, object), hash(3, subject, relation)]) AS rest
    FROM labels
), few AS (
    FROM parts QUALIFY count(*) OVER (PARTITION BY rest) <= 200
), opposed AS (
    SELECT DISTINCT kind, a.name, b.name AS other FROM few a JOIN few b USING (kind, rest) WHERE a.correct > b.correct
)
SELECT v.kind, one.id AS name, two.id AS other, same, reversed
FROM (SELECT kind, name, other, same, reversed FROM merge_verdicts UNION ALL SELECT *, false, false FROM opposed) v
JOIN nodes one ON one.kind = v.kind AND one.key = v.name JOIN nodes two ON two.kind = v.kind AND two.key = v.other;

-- The accepted and the rejected candidates, by name. Any further columns that a method gave its candidates come along.
CREATE TABLE entity_types AS SELECT id + (SELECT count(*) FROM candidates) AS id, entity, type FROM tags SEMI JOIN chosen_tags USING (id);

CREATE TABLE named AS
SELECT c.* EXCLUDE (terms) REPLACE (s.name AS subject, r.name AS relation, o.name AS object, round(weight, 9) AS weight,
        c.id IN (FROM overruling) AS overrules),
    s.label AS subject_name, o.label AS object_name, st.type AS subject_type, ot.type AS object_type, valid_from, valid_to
FROM candidates c
JOIN entities s ON s.id = subject
JOIN relations r ON r.id = relation
JOIN entities o ON o.id = object
LEFT JOIN entity_types st ON st.entity = c.subject
LEFT JOIN entity_types ot ON ot.entity = c.object
LEFT JOIN (
    SELECT id,
        nullif(string_agg(coalesce(valid_from, ''), '; ' ORDER BY start, stop, valid_from, valid_to), '') AS valid_from,
        nullif(string_agg(coalesce(valid_to, ''), '; ' ORDER BY start, stop, valid_from, valid_to), '') AS valid_to
    FROM periods GROUP BY id
) held ON held.id = c.id
WHERE status <> 'unlisted';

CREATE VIEW winners AS
SELECT id, subject, relation, object, rank, stage FROM ranked JOIN named USING (id)
UNION ALL
SELECT t.id, name, 'type', type, NULL, NULL FROM entity_types t JOIN entities ON entities.id = entity;

CREATE TABLE accepted AS
SELECT subject, relation, object, rank, score, stage, named.* EXCLUDE (id, subject, relation, object, status), doubtful
FROM ranked JOIN named USING (id)
ORDER BY rank, id;

CREATE TABLE rejected AS
WITH causes AS (
    SELECT blame.* EXCLUDE (rival), rival = blame.id AS own_rival, winner.stage AS rival_stage,
        winner.subject AS rival_subject, winner.relation AS rival_relation, winner.object AS rival_object, winner.rank AS rival_rank
    FROM blame SEMI JOIN (FROM named WHERE status IN ('open', 'blocked', 'doubtful')) USING (id)
    LEFT JOIN winners winner ON winner.id = rival
    UNION ALL BY NAME
    FROM kb_conflicts SEMI JOIN (FROM named WHERE status = 'contradicts-kb') USING (id)
)
SELECT
    subject, relation, object,
    CASE WHEN status NOT IN ('open', 'blocked', 'doubtful') THEN status WHEN own_rival THEN 'self-conflict' ELSE 'conflict' END AS reason,
    CASE status WHEN 'open' THEN 'ilp' WHEN 'doubtful' THEN 'evidence' WHEN 'blocked' THEN coalesce(rival_stage, $first_stage) END AS stage,
    "constraint", constraint_relation, constraint_other, rival_subject, rival_relation, rival_object, rival_rank,
    lost.* EXCLUDE (id, subject, relation, object, status, overrules)
FROM (FROM named ANTI JOIN ranked USING (id)) lost LEFT JOIN causes USING (id)
ORDER BY id;

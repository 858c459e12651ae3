-- The accepted and the rejected candidates, by name. Any further columns that a method gave its candidates come along.
CREATE TABLE entity_types AS SELECT id + (SELECT count(*) FROM candidates) AS id, entity, type FROM tags SEMI JOIN chosen_tags USING (id);

CREATE TABLE held AS
SELECT id,
    nullif(string_agg(coalesce(valid_from, ''), '; ' ORDER BY start, stop, valid_from, valid_to), '') AS valid_from,
    nullif(string_agg(coalesce(valid_to, ''), '; ' ORDER BY start, stop, valid_from, valid_to), '') AS valid_to
FROM periods GROUP BY id;

-- Names are joined last, since they are what makes a row large.
CREATE MACRO named(listed) AS TABLE
SELECT c.* REPLACE (s.name AS subject, r.name AS relation, o.name AS object, round(weight, 9) AS weight,
        c.id IN (FROM overruling) AS overrules),
    s.label AS subject_name, o.label AS object_name, st.type AS subject_type, ot.type AS object_type, valid_from, valid_to
FROM query_table(listed) c
JOIN entities s ON s.id = subject
JOIN relations r ON r.id = relation
JOIN entities o ON o.id = object
LEFT JOIN entity_types st ON st.entity = c.subject
LEFT JOIN entity_types ot ON ot.entity = c.object
LEFT JOIN held ON held.id = c.id;

CREATE VIEW won AS SELECT * EXCLUDE (terms, status) FROM candidates JOIN ranked USING (id);

CREATE VIEW accepted AS
SELECT subject, relation, object, rank, score, stage, * EXCLUDE (subject, relation, object, rank, score, stage) FROM named(won);

CREATE VIEW lost AS SELECT * EXCLUDE (terms) FROM candidates ANTI JOIN ranked USING (id) WHERE status <> 'unlisted';

CREATE VIEW rival_facts AS FROM won WHERE id IN (SELECT rival FROM blame);

CREATE TABLE winners AS
SELECT id, subject, relation, object, rank, stage FROM named(rival_facts)
UNION ALL
SELECT t.id, name, 'type', type, NULL, NULL FROM entity_types t JOIN entities ON entities.id = entity;

-- A table, so that its joins are not in memory beside those of the next query.
CREATE TABLE causes AS
SELECT blame.* EXCLUDE (rival), false AS by_kb, rival = blame.id AS own_rival, winner.stage AS rival_stage,
    winner.subject AS rival_subject, winner.relation AS rival_relation, winner.object AS rival_object, winner.rank AS rival_rank
FROM blame LEFT JOIN winners winner ON winner.id = rival
UNION ALL BY NAME
SELECT *, true AS by_kb FROM kb_conflicts;
DROP TABLE winners;

CREATE VIEW losers AS
SELECT
    subject, relation, object,
    CASE WHEN status NOT IN ('open', 'blocked', 'doubtful') THEN status WHEN own_rival THEN 'self-conflict' ELSE 'conflict' END AS reason,
    CASE status WHEN 'open' THEN 'ilp' WHEN 'doubtful' THEN 'evidence' WHEN 'blocked' THEN coalesce(rival_stage, $first_stage) END AS stage,
    "constraint", constraint_relation, constraint_other, rival_subject, rival_relation, rival_object, rival_rank,
    lost.* EXCLUDE (subject, relation, object, status, overrules)
FROM named(lost) lost LEFT JOIN causes
    ON causes.id = lost.id AND by_kb = CASE WHEN status = 'contradicts-kb' THEN true WHEN status IN ('open', 'blocked', 'doubtful') THEN false END;

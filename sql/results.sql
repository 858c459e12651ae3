-- The facts and the rejected candidates, by name. Any further columns that a method gave its candidates come along.
-- `beaten_by` is the rival of a candidate that a method set aside before the ILP.
CREATE VIEW described AS FROM candidates UNION ALL BY NAME SELECT NULL::INTEGER AS beaten_by WHERE false;

CREATE TABLE named AS
SELECT c.* EXCLUDE (terms) REPLACE (s.name AS subject, r.name AS relation, o.name AS object, round(weight, 9) AS weight)
FROM described c JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object
WHERE status <> 'unlisted';

CREATE TABLE facts AS
SELECT subject, relation, object, rank, score, stage,
    named.* EXCLUDE (id, subject, relation, object, status, beaten_by)
FROM ranked JOIN named USING (id)
ORDER BY rank, id;

CREATE TABLE rejected AS
SELECT
    lost.subject, lost.relation, lost.object,
    CASE
        WHEN lost.status NOT IN ('open', 'blocked') THEN lost.status
        WHEN rival = lost.id THEN 'self-conflict'
        ELSE 'conflict'
    END AS reason,
    CASE WHEN lost.status = 'blocked' AND winner.stage IS NOT NULL THEN winner.stage WHEN "constraint" IS NOT NULL THEN 'ilp' END AS stage,
    "constraint", constraint_relation, constraint_other,
    winner.subject AS rival_subject, winner.relation AS rival_relation, winner.object AS rival_object,
    winner.rank AS rival_rank,
    lost.* EXCLUDE (id, subject, relation, object, status, beaten_by, overrules)
FROM (FROM named ANTI JOIN ranked USING (id)) lost
LEFT JOIN blame ON blame.id = lost.id AND lost.status IN ('open', 'blocked')
LEFT JOIN (FROM ranked JOIN named USING (id)) winner ON winner.id = coalesce(rival, lost.beaten_by)
ORDER BY lost.id;

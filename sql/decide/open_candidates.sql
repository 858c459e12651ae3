-- The variables of the ILP: the open candidates, then the tags of their entities.
-- A tag weighs as much, for each unit of confidence, as its entity's candidates do for each unit of score.
CREATE OR REPLACE VIEW open_candidates AS
WITH rates AS (
    SELECT entity, sum(units(weight))::DOUBLE / greatest(sum(units(score_sum)), 1) AS rate
    FROM (
        SELECT unnest([subject, object]) AS entity, weight, score_sum
        FROM candidates JOIN (SELECT id, score_sum FROM triples) USING (id) WHERE status = 'open'
    )
    WHERE entity IN (SELECT entity FROM tags)
    GROUP BY entity
)
SELECT id, weight FROM candidates WHERE status = 'open'
UNION ALL
SELECT (SELECT count(*) FROM candidates) + id, rate * confidence FROM tags JOIN rates USING (entity)
ORDER BY 1;

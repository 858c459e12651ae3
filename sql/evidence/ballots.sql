-- Each source's say on each triple. Where sources score on scales of their own, a say goes by the score's percentile in its
-- source, and in a small source by the score too. On a common scale, a score below even odds is part of a vote.
CREATE TABLE ballots AS
WITH ranked AS (
    SELECT *, dense_rank() OVER (ORDER BY source) - 1 AS voter, count(*) OVER (PARTITION BY source) AS triples,
        (rank() OVER by_score - 1 + count(*) OVER by_score) / 2 / triples AS percentile
    FROM support
    WINDOW by_score AS (PARTITION BY source ORDER BY peak)
)
SELECT id, relation, source, voter, dense_rank() OVER (ORDER BY topic) - 1 AS topic,
    credit * CASE WHEN $comparable THEN least(1, 2 * peak) ELSE 0.5 + (triples * percentile + 5 * peak) / (triples + 5) END AS say
FROM ranked JOIN standings USING (id)
ORDER BY id, voter;

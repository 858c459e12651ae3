-- Each source's say on each triple. Where sources score on scales of their own, a say goes by the score's percentile in its
-- source, and in a small source by the score too. On a common scale, a score below even odds is part of a vote.
CREATE TABLE voters AS SELECT source, row_number() OVER (ORDER BY source) - 1 AS voter, count(*) AS triples FROM support GROUP BY source;

CREATE TABLE ballots AS
WITH ranked AS (
    SELECT *, (rank() OVER by_score - 1 + count(*) OVER by_score) / 2 / triples AS percentile
    FROM support JOIN voters ON support.source IS NOT DISTINCT FROM voters.source
    WINDOW by_score AS (PARTITION BY voter ORDER BY peak)
)
SELECT id, relation, voter, topic,
    credit * CASE WHEN $comparable THEN least(1, 2 * peak) ELSE 0.5 + (triples * percentile + 5 * peak) / (triples + 5) END AS say
FROM ranked JOIN standings USING (id)
ORDER BY id, voter;

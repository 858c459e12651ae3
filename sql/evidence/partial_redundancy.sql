-- Eq. 2: RC(s, r, o) = Σ α^entropy over the mentions whose top relation is r. In units, so that shards add up exactly.
-- A triple has a row from each half. One aggregate over both could not keep to a memory limit.
CREATE TABLE partial_redundancy AS
SELECT s.id AS subject, r.id AS relation, o.id AS object, sum(units($alpha ** entropy))::DECIMAL(38) AS certainty,
    count_if(score < $floor)::INTEGER AS mentions, 0::DECIMAL(38) AS score_sum
FROM (FROM mentions ANTI JOIN repeats USING (file, mention)) m
JOIN relations r ON r.key = m.relation
JOIN entities s ON s.key = m.subject
JOIN entities o ON o.key = m.object
WHERE NOT ranks_below_na(m.relation, score, na)
GROUP BY ALL;

INSERT INTO partial_redundancy SELECT subject, relation, object, 0, count(*), sum(units(score)) FROM readings GROUP BY ALL;

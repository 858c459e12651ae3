-- Eq. 2: RC(s, r, o) = Σ α^entropy over the mentions whose top relation is r. In units, so that shards add up exactly.
CREATE VIEW partial_redundancy AS
SELECT subject, relation, object, sum(certainty)::DECIMAL(38) AS certainty, sum(mentions)::INTEGER AS mentions,
    sum(score)::DECIMAL(38) AS score_sum
FROM (
    SELECT s.id AS subject, r.id AS relation, o.id AS object, units($alpha ** entropy) AS certainty,
        (score < $floor)::INTEGER AS mentions, 0 AS score
    FROM (FROM mentions ANTI JOIN repeats USING (file, mention)) m
    JOIN relations r ON r.key = m.relation
    JOIN entities s ON s.key = m.subject
    JOIN entities o ON o.key = m.object
    WHERE NOT ranks_below_na(m.relation, score, na)
    UNION ALL
    SELECT subject, relation, object, 0, 1, units(score) FROM readings
)
GROUP BY ALL;

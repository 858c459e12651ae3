-- The plain baselines: the maximum, sum and noisy-or of all the scores of each triple that reaches the floor.
CREATE VIEW baselines AS
SELECT t.id, max(score) AS "max", from_units(sum(units(score))) AS "sum",
    1 - exp(from_units(sum(units(ln(greatest(1 - score, 1e-300)))))) AS "noisy-or"
FROM (FROM scores ANTI JOIN repeats USING (file, mention)) scores
JOIN entities s ON s.key = scores.subject
JOIN relations r ON r.key = scores.relation
JOIN entities o ON o.key = scores.object
JOIN triples t ON t.subject = s.id AND t.relation = r.id AND t.object = o.id
GROUP BY t.id;

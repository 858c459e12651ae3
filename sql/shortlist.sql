-- A mention's candidates are its top-k relations that reach the floor, and NA can use up one of the k.
-- `total` and `peak` cover the mentions where a triple is a candidate once stage 1 has zeroed what it barred.
CREATE VIEW shortlisted AS
WITH placed AS (
    SELECT id, score, zeroed,
        row_number() OVER best_first + below_na::INTEGER AS place_before,
        count(*) FILTER (NOT zeroed) OVER best_first + below_na::INTEGER AS place_after
    FROM readings JOIN triples USING (subject, relation, object)
    WINDOW best_first AS (PARTITION BY file, mention ORDER BY score DESC, relation ROWS UNBOUNDED PRECEDING)
)
SELECT id, sum(units(score))::DECIMAL(38) AS total, max(score) AS peak
FROM placed
WHERE CASE WHEN zeroed THEN place_before ELSE place_after END <= getvariable('top_k')
GROUP BY id;

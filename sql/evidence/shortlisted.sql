-- A mention's candidates are its top-k relations that reach the floor, and NA can use up one of the k.
-- Only a mention with k readings or more can crowd one out, so only those are ranked.
CREATE TABLE crowded_out AS
WITH crowded AS (
    SELECT file, mention, na
    FROM mentions SEMI JOIN (SELECT file, mention FROM readings GROUP BY ALL HAVING count(*) >= $top_k) USING (file, mention)
)
SELECT file, mention, readings.relation
FROM readings JOIN crowded USING (file, mention) JOIN triples USING (subject, relation, object) JOIN relations r ON r.id = readings.relation
WINDOW best_first AS (PARTITION BY file, mention ORDER BY score DESC, r.id ROWS UNBOUNDED PRECEDING)
-- A zeroed triple is placed as it stood before stage 1, and any other among those that are left.
QUALIFY CASE WHEN zeroed THEN row_number() OVER best_first ELSE count(*) FILTER (NOT zeroed) OVER best_first END
    + ranks_below_na(r.key, score, na)::INTEGER > $top_k;

-- `total` and `peak` cover the mentions where a triple is a candidate.
CREATE VIEW shortlisted AS
SELECT id, total, peak
FROM (
    SELECT subject, relation, object, sum(units(score))::DECIMAL(38) AS total, max(score) AS peak
    FROM readings ANTI JOIN crowded_out USING (file, mention, relation)
    GROUP BY ALL
) JOIN triples USING (subject, relation, object);

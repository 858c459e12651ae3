-- What a model can learn from: the candidates that a person judged, or those in a unique slot that the KB fills.
-- All the facts on one pair of entities fall in one fold.
CREATE VIEW judgeable AS
SELECT f.*, (tie_break(least(s.key, o.key), '', greatest(s.key, o.key)) * 1e6)::INTEGER AS lot,
    kb_facts.subject IS NOT NULL AS in_kb
FROM standings f LEFT JOIN kb_facts USING (subject, relation, object)
JOIN entities s ON s.id = f.subject JOIN entities o ON o.id = f.object
WHERE eligible;

CREATE TABLE judged_by_labels AS FROM judgeable WHERE correct IS NOT NULL;

CREATE VIEW judged_by_kb AS
WITH filled AS (
    SELECT slot, CASE side WHEN 0 THEN subject ELSE object END AS entity
    FROM kb_facts CROSS JOIN range(2) sides(side) JOIN unique_slots ON slot = 2 * relation + side
)
SELECT * REPLACE (in_kb AS correct)
FROM judgeable ANTI JOIN periods USING (id)
WHERE judgeable.correct IS NULL
    AND ((2 * relation, subject) IN (SELECT (slot, entity) FROM filled) OR (2 * relation + 1, object) IN (SELECT (slot, entity) FROM filled));

-- The candidates with the given ids, by name, the heaviest first.
CREATE OR REPLACE VIEW named_candidates AS
SELECT s.name AS subject, r.name AS relation, o.name AS object
FROM (FROM candidates WHERE id IN (SELECT unnest($ids))) c
JOIN entities s ON s.id = c.subject JOIN relations r ON r.id = c.relation JOIN entities o ON o.id = c.object
ORDER BY weight DESC, c.id;

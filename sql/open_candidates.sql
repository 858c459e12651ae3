-- The variables of the ILP.
CREATE OR REPLACE VIEW open_candidates AS
SELECT c.id, weight, tie_break(s.name, r.name, o.name) AS tie_break
FROM candidates c JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object
WHERE status = 'open'
ORDER BY c.id;

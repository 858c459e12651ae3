-- For each variable of the ILP, the hash that decides its ties.
CREATE VIEW tie_breaks AS
SELECT c.id, tie_break(s.name, r.name, o.name) AS tie_break
FROM (FROM candidates WHERE status = 'open') c
JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object
UNION ALL
SELECT (SELECT count(*) FROM candidates) + tags.id, tie_break(name, 'type', type) FROM tags JOIN entities ON entities.id = entity;

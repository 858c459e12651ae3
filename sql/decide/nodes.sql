-- The triples of n-ary facts. Such a fact is a node like _:sale-4f2a, with relations like sale:buyer.
CREATE TABLE nodes AS
SELECT c.id, c.subject AS node
FROM candidates c
JOIN (FROM entities WHERE starts_with(name, '_:')) s ON s.id = c.subject
JOIN relations r ON r.id = c.relation
WHERE contains(r.name, ':') AND starts_with(s.name, '_:' || split_part(r.name, ':', 1) || '-');

-- A unit is a node's triples, or any other triple alone.
CREATE VIEW units AS
SELECT id, coalesce(min(id) FILTER (node IS NOT NULL) OVER (PARTITION BY node), id) AS unit,
    status = 'pinned' AS pinned, status IN ('open', 'doubtful', 'blocked') AS contending, chosen.id IS NOT NULL AS chosen,
    status = 'doubtful' AS doubtful, coalesce(weight, 0) AS weight
FROM candidates LEFT JOIN nodes USING (id) LEFT JOIN chosen USING (id);

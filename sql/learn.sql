-- Constraints from a KB: slots that share under 1% of their entities clash, and one that is over 80% single is unique.
CREATE TABLE seats AS
SELECT relation, side, entity, count(*) AS facts
FROM (SELECT relation, unnest(['S', 'O']) AS side, unnest([subject, object]) AS entity FROM (SELECT DISTINCT * FROM kb))
GROUP BY ALL;

CREATE TABLE slots AS
SELECT relation, side, count(*) AS size, count(*) FILTER (facts = 1) / sum(facts) AS single
FROM seats GROUP BY ALL HAVING size >= 10;

CREATE VIEW rules AS
WITH shared AS (
    SELECT a.relation, a.side, b.relation AS other, b.side AS other_side, count(*) AS entities
    FROM seats a JOIN seats b USING (entity) GROUP BY ALL
)
SELECT a.side || '-' || b.side AS kind, a.relation, b.relation AS other, 'forbid' AS action, 'learnt' AS origin,
    least(a.size, b.size) AS support, 1 - coalesce(entities, 0) / support AS strength
FROM slots a JOIN slots b ON a.side > b.side OR (a.side = b.side AND a.relation < b.relation)
LEFT JOIN shared s ON (s.relation, s.side, s.other, s.other_side) = (a.relation, a.side, b.relation, b.side)
WHERE coalesce(entities, 0) < 0.01 * support
UNION ALL
SELECT side || '-unique', relation, NULL, 'forbid', 'learnt', size, single FROM slots WHERE single > 0.8
ORDER BY ALL;

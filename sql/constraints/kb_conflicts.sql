-- Each of the `claims` that the KB lacks and contradicts under a declared constraint, with one fact that does so.
CREATE TABLE declared_clashes AS
WITH rules AS (
    SELECT kind, relation, other, kind[1] AS side, CASE WHEN other IS NULL THEN kind[1] ELSE kind[3] END AS other_side
    FROM constraints
    WHERE origin = 'declared' AND action = 'forbid' AND NOT ends_with(kind, 'type') AND EXISTS (FROM claims)
)
SELECT kind, relation AS first, other AS second, relation, side, coalesce(other, relation) AS kb_relation, other_side AS kb_side FROM rules
UNION ALL
SELECT kind, relation, other, other, other_side, relation, side FROM rules WHERE other IS NOT NULL;

CREATE TABLE claimed_seats AS
SELECT id, relation, unnest(['S', 'O']) AS side, unnest([subject, object]) AS entity, unnest([object, subject]) AS value
FROM (
    SELECT c.id, s.key AS subject, r.key AS relation, o.key AS object
    FROM claims c JOIN entities s ON s.id = c.subject JOIN relations r ON r.id = c.relation JOIN entities o ON o.id = c.object
    WHERE r.key IN (SELECT relation FROM declared_clashes)
) ANTI JOIN kb USING (subject, relation, object);

-- A hub has many facts in one slot, and one of them will do.
CREATE TABLE held_seats AS
SELECT entity, relation AS kb_relation, side AS kb_side, start, stop, min((subject, object)) AS fact
FROM (
    SELECT *, unnest(['S', 'O']) AS side, unnest([subject, object]) AS entity
    FROM kb LEFT JOIN kb_periods USING (subject, relation, object)
    WHERE relation IN (SELECT kb_relation FROM declared_clashes)
) SEMI JOIN claimed_seats USING (entity)
GROUP BY ALL;

CREATE TABLE kb_conflicts AS
WITH met AS MATERIALIZED (FROM claimed_seats JOIN held_seats USING (entity))
SELECT met.id, kind AS "constraint", coalesce(a.name, first) AS constraint_relation, coalesce(b.name, second) AS constraint_other,
    coalesce(s.name, fact[1]) AS rival_subject, coalesce(r.name, kb_relation) AS rival_relation, coalesce(o.name, fact[2]) AS rival_object
FROM met JOIN declared_clashes USING (relation, side, kb_relation, kb_side)
LEFT JOIN periods p ON p.id = met.id
LEFT JOIN relations a ON a.key = first LEFT JOIN relations b ON b.key = second
LEFT JOIN entities s ON s.key = fact[1] LEFT JOIN relations r ON r.key = kb_relation LEFT JOIN entities o ON o.key = fact[2]
WHERE CASE
    WHEN second IS NOT NULL AND kind[2] = '-' THEN true
    ELSE coalesce(p.start < met.stop AND met.start < p.stop, true) AND value <> if(kb_side = 'S', fact[2], fact[1])
        AND (entity, met.relation, side) NOT IN (SELECT (entity, relation, side) FROM exempt)
END
QUALIFY row_number() OVER (PARTITION BY met.id ORDER BY second NULLS FIRST, kind, first, kb_relation, fact) = 1
ORDER BY met.id;

-- The constraints in force on relations in use, spelt as `rejected` spells them. One that is given twice appears twice.
CREATE VIEW IF NOT EXISTS forbidden AS
WITH sided AS (
    SELECT c.* EXCLUDE (relation, other, action), a.name AS first, b.name AS second, kind IN ('S-S', 'O-O') AND a.id > b.id AS swapped
    FROM constraints c JOIN relations a ON a.key = relation LEFT JOIN relations b ON b.key = other
    WHERE action = 'forbid'
)
SELECT kind AS "constraint", if(swapped, second, first) AS constraint_relation,
    coalesce(if(swapped, first, second), '') AS constraint_other, origin, support, strength
FROM sided;

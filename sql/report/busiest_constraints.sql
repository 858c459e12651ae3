-- The constraints that rejected the most candidates.
CREATE VIEW busiest_constraints AS
SELECT "constraint", constraint_relation AS relation, coalesce(constraint_other, '') AS other, count(*) AS rejected
FROM rejected
WHERE "constraint" IS NOT NULL
GROUP BY ALL
ORDER BY 4 DESC, 1, 2, 3
LIMIT $top;

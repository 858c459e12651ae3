-- The rows that the report has room for: the best facts, the best doubtful ones, and the strongest losers of conflicts.
-- They take turns at `n`.
CREATE TABLE picked AS
SELECT 3 * row_number() OVER () AS n, *, false AS doubtful FROM (FROM facts LIMIT $shown)
UNION ALL BY NAME
SELECT 3 * row_number() OVER () + 1 AS n, *, true AS doubtful FROM (FROM doubtful LIMIT $shown)
UNION ALL BY NAME
SELECT 3 * row_number() OVER () + 2 AS n, *
FROM (
    FROM rejected
    ORDER BY reason <> 'conflict', redundancy_score DESC, mentions DESC, weight DESC, subject, relation, object
    LIMIT $shown
);

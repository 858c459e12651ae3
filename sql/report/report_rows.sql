-- The rows that the report has room for: the best facts, and the strongest losers of conflicts first. They take turns at `n`.
CREATE TABLE picked AS
SELECT 2 * row_number() OVER () AS n, * FROM (FROM facts LIMIT $shown)
UNION ALL BY NAME
SELECT 2 * row_number() OVER () + 1 AS n, *
FROM (
    FROM rejected
    ORDER BY reason <> 'conflict', redundancy_score DESC, mentions DESC, weight DESC, subject, relation, object
    LIMIT $shown
);

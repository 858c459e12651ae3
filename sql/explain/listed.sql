-- The best facts, the best doubtful candidates and the strongest losers of conflicts, up to so many of each.
-- They take turns at `n`, so that a bound on it keeps the first of all three.
CREATE VIEW numbered AS
SELECT 3 * row_number() OVER () AS n, *, false AS doubtful FROM (FROM facts LIMIT $most)
UNION ALL BY NAME
SELECT 3 * row_number() OVER () + 1 AS n, *, true AS doubtful FROM (FROM doubtful LIMIT $most)
UNION ALL BY NAME
SELECT 3 * row_number() OVER () + 2 AS n, *
FROM (
    FROM rejected
    ORDER BY reason <> 'conflict', redundancy_score DESC, mentions DESC, weight DESC, subject, relation, object
    LIMIT $most
)
UNION ALL BY NAME
(SELECT NULL::BOOLEAN AS implied, NULL::VARCHAR AS note LIMIT 0);

CREATE VIEW listed AS
SELECT *, phrase_of(reason, doubtful, implied, stage) AS phrase,
    if("constraint" IS NULL, NULL, rule_of("constraint", constraint_relation, constraint_other)) AS rule
FROM numbered;

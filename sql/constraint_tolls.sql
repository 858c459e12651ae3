-- What each constraint rejected: in all, triples sure enough to be easy, and gold facts. A triple counts under one only.
CREATE VIEW IF NOT EXISTS true_rejections AS FROM rejected WHERE false;

CREATE TABLE tolls AS
SELECT "constraint", constraint_relation, coalesce(constraint_other, '') AS constraint_other, count_if(NOT is_true) AS rejected,
    count_if(NOT is_true AND redundancy_score > getvariable('epsilon')) AS confident, count_if(is_true) AS true_facts
FROM (SELECT *, false AS is_true FROM rejected UNION ALL BY NAME SELECT *, true AS is_true FROM true_rejections)
WHERE "constraint" IS NOT NULL
GROUP BY ALL;

CREATE VIEW constraint_tolls AS
SELECT "constraint", constraint_relation, constraint_other, origin, support, strength, rejected, confident, true_facts
FROM (FROM tolls ORDER BY rejected DESC, 1, 2, 3 LIMIT getvariable('most'))
JOIN forbidden USING ("constraint", constraint_relation, constraint_other)
QUALIFY row_number() OVER (PARTITION BY "constraint", constraint_relation, constraint_other ORDER BY origin, support DESC) = 1
ORDER BY rejected DESC, 1, 2, 3;

-- The kept facts that conflict with each rejected triple of `asked`, and whether its reverse would have been legal.
CREATE TABLE met AS
SELECT id.n, id.reversed, rival, "constraint", constraint_relation, coalesce(constraint_other, '') AS constraint_other FROM blame
UNION ALL
SELECT n, false, NULL, "constraint", constraint_relation, coalesce(constraint_other, '') FROM asked WHERE "constraint" IS NOT NULL;

CREATE TABLE broken AS
FROM met JOIN forbidden USING ("constraint", constraint_relation, constraint_other);

CREATE VIEW broken_rules AS
SELECT n, "constraint", constraint_relation, constraint_other, origin, support, strength
FROM broken
WHERE NOT reversed
QUALIFY row_number() OVER (PARTITION BY n, "constraint", constraint_relation, constraint_other ORDER BY origin, support DESC) = 1
ORDER BY ALL;

CREATE VIEW rivals AS
SELECT DISTINCT n, subject, relation, object, rank, score, weight, redundancy_score
FROM broken JOIN holders USING (rival)
WHERE NOT reversed
ORDER BY n, rank, subject, relation, object;

CREATE VIEW reverses AS
SELECT n, facts.rank
FROM asked LEFT JOIN facts ON (facts.subject, facts.relation, facts.object) = (asked.object, asked.relation, asked.subject)
WHERE "constraint" IS NOT NULL AND asked.subject <> asked.object
    AND (facts.rank IS NOT NULL OR n NOT IN (SELECT n FROM broken WHERE reversed));

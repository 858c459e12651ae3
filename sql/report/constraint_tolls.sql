-- What each constraint rejected: in all, triples sure enough to be easy, and gold facts. A triple counts under one only.
CREATE TABLE tolls AS
SELECT rule_of("constraint", constraint_relation, constraint_other) AS rule, count(*) AS rejected,
    count_if(redundancy_score > $epsilon) AS confident
FROM rejected
WHERE "constraint" IS NOT NULL
GROUP BY "constraint", constraint_relation, constraint_other;

CREATE VIEW constraint_tolls AS
SELECT *, (SELECT count(*) FROM true_losses WHERE true_losses.rule = tolls.rule) AS true_facts
FROM (FROM tolls ORDER BY rejected DESC, rule LIMIT $most) tolls JOIN cited USING (rule)
ORDER BY rejected DESC, kind, relation, other;

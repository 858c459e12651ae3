-- Each constraint in force, with what it rejected, and how many of those break no other.
CREATE TABLE in_force AS SELECT * REPLACE (parse_filename(file) AS file) FROM forbidden;

CREATE TABLE losers AS
SELECT n, rule, subject_id, object_id, relation, stage = 'evidence' AS doubted, may_overrule,
    redundancy_score > $epsilon AS confident, candidate IN (SELECT id FROM all_periods) AS dated
FROM (FROM entries WHERE rule IS NOT NULL) e
JOIN (SELECT id, overrules AS may_overrule FROM all_candidates) c ON c.id = candidate;

CREATE VIEW held_slots AS
SELECT if(side = 'S', subject_id, object_id) AS entity, slot_of(relation, side) AS slot,
    bool_and(overrules) AS overruling, bool_and(doubtful) AS doubted
FROM entries, (VALUES ('S'), ('O')) sides(side)
WHERE n % 3 < 2
GROUP BY ALL;

-- A doubtful candidate is in the way of none but its like.
CREATE TABLE further_breaches AS
SELECT n, min(in_force.rule) AS further_rule
FROM (
    SELECT *, if(side = 'S', subject_id, object_id) AS entity, slot_of(relation, side) AS slot
    FROM losers, (VALUES ('S'), ('O')) sides(side)
) loser
JOIN held_slots held USING (entity)
JOIN in_force ON in_force.rule = rule_between(loser.slot, held.slot)
WHERE in_force.rule <> loser.rule AND (loser.doubted OR NOT held.doubted) AND NOT (dated AND loser.slot = held.slot)
    AND NOT (may_overrule AND overruling AND origin = 'learnt')
GROUP BY n;

CREATE TABLE rules AS
SELECT in_force.*, coalesce(rejected, 0) AS rejected, coalesce(confident, 0) AS confident, coalesce(freed, 0) AS freed,
    coalesce(freed_doubtful, 0) AS freed_doubtful, plain(concat_ws(chr(10), kind, relation, other)) AS text
FROM in_force LEFT JOIN (
    SELECT rule, count(*) AS rejected, count(*) FILTER (confident) AS confident, count(*) FILTER (further_rule IS NULL) AS freed,
        count(*) FILTER (further_rule IS NULL AND doubted) AS freed_doubtful
    FROM losers LEFT JOIN further_breaches USING (n)
    GROUP BY rule
) USING (rule)
ORDER BY rejected DESC, origin, kind, relation, other;

DROP TABLE in_force;
DROP TABLE losers;

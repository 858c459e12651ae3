-- Each constraint in force, with what it rejected, and how many of those break no other.
CREATE TABLE in_force AS SELECT * REPLACE (parse_filename(file) AS file) FROM forbidden;

CREATE TABLE losers AS
SELECT n, rule, subject_id, object_id, relation, stage IS NOT DISTINCT FROM 'evidence' AS doubted, may_overrule,
    redundancy_score > $epsilon AS confident, candidate IN (SELECT id FROM all_periods) AS dated
FROM (FROM entries WHERE rule IS NOT NULL) e
JOIN (SELECT id, overrules AS may_overrule FROM all_candidates) c ON c.id = candidate;

CREATE TABLE held_slots AS
SELECT entity, slot_of(relation, side) AS slot, bool_and(overrules) AS overruling, bool_and(doubtful) AS doubted
FROM (
    SELECT unnest([subject_id, object_id]) AS entity, unnest(['S', 'O']) AS side, relation, overrules, doubtful
    FROM entries WHERE n % 3 < 2
)
GROUP BY ALL;

-- A doubtful candidate is in the way of none but its like. A statement of its own, so that the join is by entity alone.
CREATE TABLE other_meetings AS
SELECT n, rule AS blamed, rule_between(loser.slot, held.slot) AS further_rule, may_overrule AND overruling AS outweighs,
    held.doubted AND NOT loser.doubted OR dated AND loser.slot = held.slot AS harmless
FROM (
    SELECT *, unnest([subject_id, object_id]) AS entity, unnest([slot_of(relation, 'S'), slot_of(relation, 'O')]) AS slot FROM losers
) loser
JOIN held_slots held USING (entity);

CREATE TABLE further_breaches AS
SELECT n, min(further_rule) AS further_rule
FROM other_meetings JOIN in_force ON rule = further_rule
WHERE further_rule <> blamed AND NOT harmless AND NOT (outweighs AND origin = 'learnt')
GROUP BY n
ORDER BY n;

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
DROP TABLE held_slots;
DROP TABLE other_meetings;

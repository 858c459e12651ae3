-- The rows of a constraints file that are not constraints.
CREATE VIEW rule_faults AS
SELECT row, CASE
    WHEN proper IS NULL
        THEN format('unknown kind "{}". Write S-S, O-O, S-O, S-unique, O-unique, S-type, O-type, S=S, O=O or S=O.', coalesce(kind, ''))
    WHEN relation IS NULL THEN format('{} has no relation. Fill it in or delete the row.', kind)
    WHEN other IS NULL AND NOT ends_with(proper, 'unique')
        THEN format('{} {} needs a {} in `other`.', kind, relation, if(ends_with(proper, 'type'), 'type', 'second relation'))
    WHEN ends_with(proper, 'unique') AND other <> relation
        THEN format('{} is about one relation. Take "{}" out of `other`, or give it a row of its own.', kind, other)
    WHEN other = relation AND proper IN ('S-S', 'O-O', 'S=S', 'O=O')
        THEN format('{} has "{}" twice. Name another relation, or write {}-unique.', kind, other, proper[1])
    WHEN lower(action) NOT IN ('forbid', 'allow') THEN format('unknown action "{}". Write forbid or allow.', action)
    WHEN lower(origin) NOT IN ('declared', 'learnt', 'learned')
        THEN format('unknown origin "{}". Write declared or learnt.', origin)
    WHEN support IS NOT NULL AND as_count(support) IS NULL
        THEN format('support "{}" is not a count. Write a whole number, or nothing.', support)
    WHEN strength IS NOT NULL AND coalesce(try_cast(strength AS DOUBLE), -1) NOT BETWEEN 0 AND 1
        THEN format('strength "{}" is not between 0 and 1. Write such a number, or nothing.', strength)
END AS fault
FROM rules_read
WHERE fault IS NOT NULL;

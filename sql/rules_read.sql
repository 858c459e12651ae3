-- The rows of a constraints file with their defaults, and the rows that are not constraints.
CREATE VIEW rules AS
SELECT kind, from_text(relation) AS relation, from_text(other) AS other,
    coalesce(action, 'forbid') AS action, coalesce(origin, 'declared') AS origin,
    try_cast(support AS BIGINT) AS support, try_cast(strength AS DOUBLE) AS strength
FROM raw;

CREATE VIEW rule_faults AS
SELECT row, CASE
    WHEN coalesce(kind, '') NOT IN ('S-S', 'O-O', 'S-O', 'S-unique', 'O-unique')
        THEN format('unknown kind "{}". Write S-S, O-O, S-O, S-unique or O-unique.', coalesce(kind, ''))
    WHEN kind IN ('S-S', 'O-O', 'S-O') AND other IS NULL THEN format('{} needs a second relation in `other`.', kind)
    WHEN kind IN ('S-S', 'O-O') AND other = relation THEN format('{} needs two different relations.', kind)
END AS fault
FROM raw
WHERE fault IS NOT NULL;

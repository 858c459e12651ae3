-- The constraints in force on relations in use. `rule` numbers one by its two slots, whichever way round they come.
CREATE MACRO slot_of(name, side) AS hash(side || name);
CREATE MACRO rule_between(slot, other) AS (hash(least(slot, other), greatest(slot, other)) >> 12)::BIGINT;
CREATE MACRO rule_of(kind, relation, other) AS rule_between(slot_of(relation, kind[1]), CASE kind[3:]
    WHEN 'unique' THEN slot_of(relation, kind[1]) WHEN 'type' THEN slot_of(lower(other), 'T') ELSE slot_of(other, kind[3])
END);

CREATE VIEW forbidden AS
SELECT rule_of(kind, relation, other) AS rule, *
FROM (
    SELECT kind, a.name AS relation, if(kind[3:] = 'type', other, b.name) AS other, origin, support, strength,
        parse_filename(file) AS file, row
    FROM constraints JOIN relations a ON a.key = relation LEFT JOIN relations b ON b.key = other
    WHERE action = 'forbid'
);

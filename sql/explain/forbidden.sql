-- The constraints in force on relations in use. `rule` numbers one by its two slots, whichever way round they come.
-- It has 52 bits, so that the report's script reads it exactly.
CREATE OR REPLACE MACRO slot_of(name, side) AS xor(hash(name), ascii(side)::UBIGINT);
CREATE OR REPLACE MACRO rule_between(slot, other) AS (hash(least(slot, other), greatest(slot, other)) >> 12)::BIGINT;
CREATE OR REPLACE MACRO rule_of(kind, relation, other) AS rule_between(slot_of(relation, kind), CASE
    WHEN ends_with(kind, 'O') THEN slot_of(other, 'O')
    WHEN ends_with(kind, 'S') THEN slot_of(other, 'S')
    WHEN ends_with(kind, 'type') THEN slot_of(lower(other), 'T')
    ELSE slot_of(relation, kind)
END);

CREATE OR REPLACE VIEW forbidden AS
SELECT rule_of(kind, relation, other) AS rule, *
FROM (
    SELECT kind, a.name AS relation, if(ends_with(kind, 'type'), other, b.name) AS other, origin, support, strength, file, row
    FROM constraints JOIN relations a ON a.key = relation LEFT JOIN relations b ON b.key = other
    WHERE action = 'forbid'
);

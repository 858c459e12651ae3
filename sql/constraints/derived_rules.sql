-- The constraints that follow from a schema. Slots that admit the same types are of one kind.
CREATE TABLE typed_slots AS
SELECT cells[1] AS relation, cells[2] AS side, cells[3]::INTEGER AS admits,
    row_number() OVER (ORDER BY side DESC, relation) AS slot
FROM json_rows($slots);

INSERT INTO derived
SELECT *, 'forbid' AS action, 'declared' AS origin
FROM (
    SELECT a.side || '-' || b.side AS kind, a.relation, b.relation AS other
    FROM clashing_kinds c JOIN typed_slots a ON a.admits = one JOIN typed_slots b ON b.admits = c.other
    WHERE a.slot < b.slot
    UNION ALL
    SELECT cells[2] || '-unique', cells[1], NULL FROM json_rows($unique_slots)
    UNION ALL
    SELECT cells[1], cells[2], cells[3] FROM json_rows($agreeing)
    UNION ALL
    SELECT side || '-type', relation, cells[2]
    FROM json_rows($barred) JOIN typed_slots ON admits = cells[1]::INTEGER
)
ORDER BY kind, relation, other;

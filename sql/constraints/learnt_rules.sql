-- The constraints that were `found` between two slots, or of a unique slot with itself, by name.
CREATE VIEW learnt AS
SELECT a.side || '-' || if(slot = other_slot, 'unique', b.side) AS kind, a.relation, if(slot = other_slot, NULL, b.relation) AS other,
    'forbid' AS action, 'learnt' AS origin, support::BIGINT AS support, round(strength, 4) AS strength
FROM found JOIN slot_names a USING (slot) JOIN (SELECT * RENAME (slot AS other_slot) FROM slot_names) b USING (other_slot)
-- The order of the names, by numbers: there can be millions.
ORDER BY a.side = 'S', CASE WHEN slot = other_slot THEN 2 ELSE (b.side = 'S')::INTEGER END, slot, other_slot;

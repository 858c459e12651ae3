-- The constraints between relations in use, as pairs of slots. A unique slot is paired with itself.
-- Relation i has the subject slot 2i and the object slot 2i + 1.
CREATE VIEW slot_rules AS
SELECT
    2 * a.id + starts_with(kind, 'O')::INTEGER AS slot,
    CASE WHEN ends_with(kind, 'unique') THEN slot ELSE 2 * b.id + ends_with(kind, 'O')::INTEGER END AS other_slot,
    CASE WHEN origin = 'learnt' THEN 1 + 253 * coalesce(strength, 1) ELSE 255 END::UTINYINT AS firmness
FROM constraints
JOIN relations a ON a.key = relation
LEFT JOIN relations b ON b.key = other
WHERE action = 'forbid' AND kind IN ('S-S', 'O-O', 'S-O', 'S-unique', 'O-unique') AND other_slot IS NOT NULL;

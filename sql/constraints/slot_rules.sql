-- The constraints in force, as pairs of slots. A unique slot is paired with itself.
-- Relation or type i has the subject slot 2i and the object slot 2i + 1.
CREATE OR REPLACE VIEW slot_rules AS
WITH forbidden AS NOT MATERIALIZED (
    SELECT kind, other, 2 * id + starts_with(kind, 'O')::INTEGER AS slot,
        CASE WHEN origin = 'learnt' THEN 1 + 253 * coalesce(strength, 1) ELSE 255 END::UTINYINT AS firmness
    FROM constraints JOIN relations ON key = relation
    WHERE action = 'forbid'
)
SELECT slot, 2 * id + ends_with(kind, 'O')::INTEGER AS other_slot, firmness
FROM forbidden JOIN relations ON key = other WHERE kind IN ('S-S', 'O-O', 'S-O')
UNION ALL SELECT slot, slot, firmness FROM forbidden WHERE kind IN ('S-unique', 'O-unique')
UNION ALL SELECT slot, 2 * id, firmness FROM forbidden JOIN types ON lower(name) = lower(other) WHERE kind IN ('S-type', 'O-type');

-- The pairs of slots in which an entity has one and the same value.
CREATE OR REPLACE VIEW agreeing_slots AS
SELECT DISTINCT 2 * a.id + starts_with(kind, 'O')::INTEGER AS slot, 2 * b.id + ends_with(kind, 'O')::INTEGER AS other_slot
FROM constraints JOIN relations a ON a.key = relation JOIN relations b ON b.key = other
WHERE action = 'forbid' AND kind IN ('S=S', 'O=O', 'S=O')
ORDER BY ALL;

CREATE OR REPLACE VIEW exempt_seats AS
SELECT entities.id AS entity, 2 * relations.id + (side = 'O')::INTEGER AS slot
FROM exempt JOIN entities ON entities.key = entity JOIN relations ON relations.key = relation
ORDER BY ALL;

-- Name the constraint between two slots as a constraints file would: subject slots first, and types last.
CREATE OR REPLACE VIEW blame AS
WITH ordered AS (
    SELECT *, CASE
        WHEN greatest(slot, other_slot) >= first_type OR slot % 2 = other_slot % 2
            THEN least(slot, other_slot)
        WHEN slot % 2 = 0 THEN slot
        ELSE other_slot
    END AS first, slot + other_slot - first AS second
    FROM blamed_slots, (SELECT 2 * count(*) AS first_type FROM relations)
)
SELECT
    ordered.id, rival,
    CASE
        WHEN first = second THEN ['S-unique', 'O-unique'][first % 2 + 1]
        WHEN types.id IS NOT NULL THEN ['S-type', 'O-type'][first % 2 + 1]
        ELSE ['S-S', 'S-O', 'O-O'][first % 2 + second % 2 + 1]
    END AS "constraint",
    a.name AS constraint_relation,
    CASE WHEN first <> second THEN coalesce(b.name, types.name) END AS constraint_other
FROM ordered
JOIN relations a ON a.id = first // 2
LEFT JOIN relations b ON b.id = second // 2
LEFT JOIN types ON types.id = second // 2;

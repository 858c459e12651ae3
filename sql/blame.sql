-- Name the constraint between two slots as a constraints file would: subject slots first, then by relation.
CREATE OR REPLACE VIEW blame AS
WITH ordered AS (
    SELECT *, CASE WHEN (slot % 2, slot) <= (other_slot % 2, other_slot) THEN slot ELSE other_slot END AS first,
        slot + other_slot - first AS second
    FROM blamed_slots
)
SELECT
    ordered.id, rival,
    CASE WHEN first = second THEN ['S-unique', 'O-unique'][first % 2 + 1]
        ELSE ['S-S', 'S-O', 'O-O'][first % 2 + second % 2 + 1] END AS "constraint",
    a.name AS constraint_relation,
    CASE WHEN first <> second THEN b.name END AS constraint_other
FROM ordered JOIN relations a ON a.id = first // 2 JOIN relations b ON b.id = second // 2;

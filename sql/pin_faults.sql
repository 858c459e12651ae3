-- Pinned facts that break a declared constraint.
CREATE VIEW pin_faults AS
SELECT format(
    '{}: marked right, but the declared constraint {} forbids {}. Change a label, or allow the constraint.',
    CASE WHEN a.id = b.id THEN 'row ' || a.label_row ELSE format('rows {} and {}', a.label_row, b.label_row) END,
    concat_ws(' ', "constraint", constraint_relation, constraint_other),
    CASE WHEN a.id = b.id THEN 'it' ELSE 'them together' END
)
FROM blame JOIN numbered a USING (id) JOIN numbered b ON b.id = rival
WHERE a.overrules AND b.id <= a.id
ORDER BY a.label_row
LIMIT 5;

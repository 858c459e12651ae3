-- Pinned facts that break a declared constraint.
CREATE VIEW pin_faults AS
SELECT format(
    '{}, {}: marked right, but the declared constraint {} forbids {}. Change a label, or allow the constraint.',
    a.label_file,
    CASE
        WHEN a.id = b.id THEN 'row ' || a.label_row
        WHEN a.label_file = b.label_file THEN format('rows {} and {}', least(a.label_row, b.label_row), greatest(a.label_row, b.label_row))
        ELSE format('row {}, and {}, row {}', a.label_row, b.label_file, b.label_row)
    END,
    concat_ws(' ', "constraint", constraint_relation, constraint_other),
    CASE WHEN a.id = b.id THEN 'it' ELSE 'them together' END
)
FROM blame JOIN tallies a USING (id) JOIN tallies b ON b.id = rival
WHERE a.overrules AND b.id <= a.id
ORDER BY a.label_row
LIMIT 5;

-- Facts marked right that a declared constraint forbids: outright, or beside another.
CREATE VIEW pin_faults AS
SELECT format(
    '{}, row {}: marked right, but the declared constraint {} forbids it. Change the label, or allow the constraint.',
    label_file, label_row, concat_ws(' ', "constraint", constraint_relation, constraint_other)
)
FROM blame JOIN tallies USING (id)
WHERE overrules AND rival = id
ORDER BY label_file, label_row
LIMIT 5;

CREATE VIEW lost_pins AS
SELECT format('({}, {}, {}) in {}, row {}', s.name, r.name, o.name, label_file, label_row)
FROM blame JOIN tallies t USING (id) JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object
WHERE overrules
ORDER BY label_file, label_row;

-- One verdict for each triple, with the place that first gives it.
CREATE TABLE marked AS
SELECT *, CASE
    WHEN lower(correct) IN ('yes', 'y', 'true', 't', '1', '1.0', '1,0') THEN true
    WHEN lower(correct) IN ('no', 'n', 'false', 'f', '0', '0.0', '0,0') THEN false
END AS verdict
FROM marks;

CREATE TABLE labels AS
SELECT file, row, subject, relation, object, verdict AS correct
FROM marked
QUALIFY row_number() OVER (PARTITION BY subject, relation, object, verdict ORDER BY file, row) = 1
ORDER BY file, row;

CREATE VIEW label_faults AS
SELECT format('{}, row {}: {}', file, row, fault)
FROM (
    SELECT file, row, format('correct is "{}". Write yes or no, true or false, 1 or 0, or leave it blank.', correct) AS fault
    FROM marked
    WHERE verdict IS NULL
    UNION ALL
    SELECT pin.file, pin.row, format(
        '({}, {}, {}) is marked right here and wrong in {}. Keep one of the two.',
        subject, relation, object, CASE WHEN pin.file = veto.file THEN 'row ' ELSE veto.file || ', row ' END || veto.row
    )
    FROM labels pin JOIN labels veto USING (subject, relation, object)
    WHERE pin.correct AND NOT veto.correct
)
ORDER BY file, row
LIMIT 5;

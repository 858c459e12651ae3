-- One verdict for each triple, with the place that first gives it.
CREATE TABLE verdicts AS SELECT *, verdict(correct) AS verdict FROM marks;

CREATE TABLE labels AS
SELECT min(file) AS file, arg_min(row, (file, row)) AS row, subject, relation, object, verdict AS correct,
    string_agg(coalesce(valid_from, ''), ';' ORDER BY file, row) FILTER (coalesce(valid_from, valid_to) IS NOT NULL) AS valid_from,
    string_agg(coalesce(valid_to, ''), ';' ORDER BY file, row) FILTER (coalesce(valid_from, valid_to) IS NOT NULL) AS valid_to
FROM verdicts
GROUP BY subject, relation, object, verdict
ORDER BY 1, 2;

CREATE VIEW label_faults AS
SELECT format('{}, row {}: {}', file, row, fault)
FROM (
    SELECT file, row, format('correct is "{}". Write yes or no, true or false, 1 or 0, or leave it blank.', correct) AS fault
    FROM verdicts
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

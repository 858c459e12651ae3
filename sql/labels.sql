-- One verdict for each triple. Rows left blank say nothing.
CREATE TABLE marked AS
SELECT *, CASE
    WHEN lower(correct) IN ('yes', 'y', 'true', 't', '1', '1.0') THEN true
    WHEN lower(correct) IN ('no', 'n', 'false', 'f', '0', '0.0') THEN false
END AS verdict
FROM keyed_labels
WHERE correct IS NOT NULL;

CREATE VIEW labels AS
SELECT min(row) AS row, subject, relation, object, any_value(verdict) AS correct FROM marked GROUP BY ALL ORDER BY row;

CREATE VIEW label_faults AS
SELECT row, format('correct is "{}". Write yes or no, true or false, 1 or 0, or leave it blank.', correct)
FROM marked
WHERE verdict IS NULL
UNION ALL
SELECT min(row) FILTER (verdict), format(
    '({}, {}, {}) is marked right here and wrong in row {}. Keep one of the two.',
    subject, relation, object, min(row) FILTER (NOT verdict)
)
FROM marked
GROUP BY subject, relation, object
HAVING count(DISTINCT verdict) > 1;

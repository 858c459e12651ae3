-- The rows of a review sheet, with the names that a spreadsheet changed put back.
CREATE OR REPLACE TABLE restored_rows AS
SELECT * REPLACE (
    restored(subject, name_in(row_id, 's')) AS subject, restored(relation, name_in(row_id, 'p')) AS relation,
    restored(object, name_in(row_id, 'o')) AS object
)
FROM raw;

CREATE OR REPLACE VIEW raw AS FROM restored_rows;

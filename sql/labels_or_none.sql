-- A run without labels has an empty table of them.
CREATE VIEW IF NOT EXISTS labels AS
SELECT '' AS file, 0 AS row, '' AS subject, '' AS relation, '' AS object, true AS correct,
    '' AS valid_from, '' AS valid_to WHERE false;

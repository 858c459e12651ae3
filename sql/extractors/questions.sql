-- The facts that active learning asks about, as a review sheet.
CREATE VIEW questions AS
SELECT row_id(cells[1], cells[2], cells[3]) AS row_id, cells[1] AS subject, cells[2] AS relation, cells[3] AS object,
    NULL::VARCHAR AS correct, cells[4] AS sentences, cells[5] AS documents
FROM json_rows($rows);

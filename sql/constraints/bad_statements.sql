-- An RDF file's lines that cannot be parsed, as a table's bad rows are.
CREATE VIEW every_row AS FROM streamed;

CREATE VIEW bad_rows AS
SELECT row, fault AS reason, false AS excused, NULL::VARCHAR AS subject, NULL::VARCHAR AS relation, NULL::VARCHAR AS object FROM bad_lines;

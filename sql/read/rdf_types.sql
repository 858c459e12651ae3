-- Each entity's classes in an RDF file, with those that the file puts above them, as one cell.
CREATE OR REPLACE VIEW rdf_types AS
WITH RECURSIVE subclasses AS (
    SELECT pair[1] AS type, pair[2] AS parent FROM (SELECT unnest(from_json($subclasses, '[["VARCHAR"]]')) AS pair)
), classes(entity, type) AS (
    SELECT subject, object FROM streamed WHERE kind = 'type'
    UNION SELECT entity, parent FROM classes JOIN subclasses USING (type) WHERE NOT starts_with(parent, '_:')
)
SELECT entity, string_agg(type, ';' ORDER BY type) AS types FROM classes GROUP BY entity;

-- An RDF file as a table of triples with their types. An entity that has no class there is known to have none.
CREATE OR REPLACE TABLE rdf_rows AS
SELECT row, subject, relation, object, coalesce(s.types, 'owl:Thing') AS subject_type, coalesce(o.types, 'owl:Thing') AS object_type
FROM rdf_facts LEFT JOIN rdf_types s ON s.entity = subject LEFT JOIN rdf_types o ON o.entity = object
UNION ALL BY NAME FROM bad_lines;

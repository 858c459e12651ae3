-- An entity of an RDF file that is in no fact may still have two disjoint classes, so its last class is checked as a triple.
INSERT INTO written BY NAME
SELECT $file AS file, row + $above AS row, subject, 'rdf:type' AS relation, object, types AS subject_type
FROM (
    SELECT subject, max(row) AS row, arg_max(object, row) AS object FROM streamed WHERE kind = 'type' GROUP BY subject HAVING count(*) > 1
) lone
ANTI JOIN (SELECT unnest([subject, object]) AS entity FROM rdf_facts) held ON held.entity = subject
JOIN rdf_types ON rdf_types.entity = subject;

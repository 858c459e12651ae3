-- The mentions of every part, numbered anew. A tagger's type becomes the schema's, or none if the schema has no such.
CREATE TABLE part_sources AS
SELECT row_number() OVER () AS part, cells[1] AS filename, cells[2] AS source FROM json_rows($sources);

CREATE TABLE schema_tags AS SELECT cells[1] AS tag, cells[2] AS type FROM json_rows($types);

CREATE VIEW extracted AS
SELECT dense_rank() OVER (ORDER BY part, mention_id) AS mention_id, subject, object, relation, score, document, sentence,
    nullif(coalesce(s.type, subject_type), '') AS subject_type, nullif(coalesce(o.type, object_type), '') AS object_type, source
FROM parts
JOIN part_sources USING (filename)
LEFT JOIN schema_tags s ON s.tag = subject_type
LEFT JOIN schema_tags o ON o.tag = object_type
ORDER BY 1, relation;

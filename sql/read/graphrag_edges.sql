-- GraphRAG's relationships, with the types of their ends and the titles of the documents behind them.
CREATE OR REPLACE TABLE graphrag_edges AS
WITH typed AS (
    SELECT coalesce(title, name) AS entity, min(nullif(type, '')) AS type FROM graphrag_entities GROUP BY ALL
), titled AS (
    SELECT cited.file_row_number, string_agg(DISTINCT documents.title, '; ' ORDER BY documents.title) AS document
    FROM (SELECT file_row_number, unnest(text_unit_ids) AS unit FROM graphrag_relationships) cited
    JOIN graphrag_text_units units ON units.id = unit
    JOIN graphrag_documents documents ON documents.id = coalesce(units.document_id, units.document_ids[1])
    GROUP BY ALL
)
SELECT edges.* EXCLUDE (file_row_number), s.type AS subject_type, o.type AS object_type, titled.document,
    file_row_number + 1 AS efire_row
FROM graphrag_relationships edges
LEFT JOIN typed s ON s.entity = source LEFT JOIN typed o ON o.entity = target LEFT JOIN titled USING (file_row_number)
ORDER BY efire_row;

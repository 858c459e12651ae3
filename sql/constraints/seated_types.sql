-- Each type that a row of `seated` gives an entity. A cell may list several, split by `;`.
CREATE OR REPLACE VIEW seated_types AS
SELECT entity, trim(type) AS type, min(row) AS row
FROM (
    SELECT row, entity, unnest(string_split(types, ';')) AS type
    FROM (
        SELECT row, unnest([subject, object]) AS entity, unnest([subject_type, object_type]) AS types
        FROM seated WHERE coalesce(subject_type, object_type) IS NOT NULL
    )
)
WHERE trim(type) <> ''
GROUP BY ALL;

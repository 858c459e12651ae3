-- The entity types that constraints name, numbered on from the relations. The last, without a name, is any other type.
CREATE OR REPLACE TABLE types AS
SELECT ((SELECT count(*) FROM relations) + row_number() OVER (ORDER BY name) - 1)::INTEGER AS id, name
FROM (SELECT min(other) AS name FROM constraints WHERE kind IN ('S-type', 'O-type') GROUP BY lower(other) UNION ALL SELECT NULL);

-- The types that a tagger gave each entity, with their confidences summed over its mentions.
-- A cell may list several types, and their confidences, split by `;`.
CREATE TABLE tagged AS
SELECT * REPLACE (trim(type) AS type), CASE
    WHEN nullif(trim(given), '') IS NULL THEN $unscored ELSE try_cast(replace(given, ',', '.') AS DOUBLE)
END AS confidence
FROM (
    SELECT file, file_number, row, mention, entity,
        unnest(string_split(types, ';')) AS type, unnest(string_split(confidences, ';')) AS given
    FROM (
        SELECT *, unnest([subject, object]) AS entity, unnest([subject_type, object_type]) AS types,
            unnest([subject_type_score, object_type_score]) AS confidences
        FROM details
    )
)
WHERE trim(type) <> '';

CREATE VIEW tag_faults AS
SELECT DISTINCT format('{}, row {}: the confidence "{}" of the type {} is not a number from 0 to 1. Give a probability.', file, row, given, type)
FROM tagged
WHERE confidence IS NULL OR NOT confidence BETWEEN 0 AND 1
ORDER BY ALL
LIMIT 5;

CREATE VIEW tags AS
WITH summed AS (
    SELECT entity, min(type) AS type, from_units(sum(units(confidence))) AS confidence
    FROM (SELECT entity, min(type) AS type, max(confidence) AS confidence FROM tagged GROUP BY file_number, mention, entity, lower(type))
    GROUP BY entity, lower(type)
)
SELECT (row_number() OVER (ORDER BY entity, confidence DESC, type) - 1)::INTEGER AS id, entity,
    coalesce(types.name, type) AS type, coalesce(types.id, (SELECT max(id) FROM types)) AS relation, confidence
FROM summed LEFT JOIN types ON lower(types.name) = lower(type)
WHERE confidence > 0
ORDER BY 1;

-- The entities of the facts, and any other node of a graph that was given: the name to show, types and other names.
CREATE TABLE given_nodes AS
SELECT coalesce(entities.name, kept, graph_nodes.key) AS name, kept IS NOT NULL AS merged, type, properties
FROM graph_nodes
LEFT JOIN (FROM renames WHERE kind = 'entity' AND document IS NULL AND subject IS NULL) renamed USING (key)
LEFT JOIN entities ON entities.key = coalesce(kept, graph_nodes.key);

CREATE TABLE nodes AS
WITH merged AS (
    -- "He" and "the film" are no names.
    SELECT name AS other, merged_into AS name FROM names WHERE kind = 'entity' AND document IS NULL AND subject IS NULL
), others AS (
    SELECT name, list(DISTINCT other ORDER BY other) AS other_names
    FROM (
        FROM merged
        UNION ALL SELECT alias, coalesce(merged.name, aliases.name) FROM aliases LEFT JOIN merged ON other = aliases.name WHERE kind = 'entity'
    )
    WHERE other <> name
    GROUP BY name
), typed AS (
    SELECT name, coalesce(min(type) FILTER (decided), min(type)) AS type
    FROM (
        SELECT unnest([subject, object]) AS name, unnest([subject_type, object_type]) AS type, true AS decided
        FROM (FROM cited UNION ALL BY NAME SELECT NULL::VARCHAR AS subject_type, NULL::VARCHAR AS object_type)
        WHERE subject IS NOT NULL
        UNION ALL SELECT name, type, false FROM given_nodes
    )
    GROUP BY name
)
SELECT name, coalesce(label, name) AS shown, type, coalesce(other_names, []) AS other_names
FROM typed LEFT JOIN (SELECT name, min(label) AS label FROM entities GROUP BY name) USING (name) LEFT JOIN others USING (name)
ORDER BY name;

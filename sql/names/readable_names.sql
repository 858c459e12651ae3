-- A spelling in words for each name of `theirs` that has one of its own: an id's label, or the end of an IRI.
CREATE OR REPLACE TABLE readable_names AS
WITH worded AS (
    SELECT name, CASE
        WHEN NOT is_opaque(name) THEN name
        WHEN label IS NOT NULL AND (NOT $of_relations OR is_opaque(short_name(name))) THEN label
        WHEN $of_relations THEN short_name(name)
        WHEN is_iri(freebase_name(name)) THEN replace(short_name(name), '_', ' ')
    END AS spelling
    FROM theirs
)
SELECT name, if(spelling = name OR count(*) OVER (PARTITION BY spelling) = 1, spelling, NULL) AS readable, readable AS new_key
FROM worded;

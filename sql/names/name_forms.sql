-- The ways to write each name of `theirs`, closest first. Only IRIs and Freebase's names have more than one.
CREATE OR REPLACE TABLE name_forms AS
WITH iris AS (SELECT name, short_name(name) AS short FROM theirs WHERE is_iri(name) AND is_iri(freebase_name(name)))
SELECT name, 0 AS distance, name AS spelling FROM theirs
UNION ALL SELECT name, 1, freebase_name(name) AS spelling FROM theirs WHERE spelling <> name
UNION ALL SELECT name, unnest([2, 3]), unnest([short, replace(short, '_', ' ')]) FROM iris
UNION ALL SELECT name, unnest([4, 5]), unnest([label, replace(label, ' ', '_')]) FROM theirs WHERE label IS NOT NULL;

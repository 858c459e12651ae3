-- The ways to write each head of `members`, closest first. Only IRIs and Freebase's names have more than one.
CREATE OR REPLACE TABLE name_forms AS
WITH iris AS (SELECT head, short_name(name) AS short FROM members WHERE is_iri(name) AND is_iri(freebase_name(name)))
SELECT head AS name, 0 AS distance, name AS spelling FROM members
UNION ALL SELECT head, 1, freebase_name(name) AS spelling FROM members WHERE spelling <> members.name
UNION ALL SELECT head, unnest([2, 3]), unnest([short, replace(short, '_', ' ')]) FROM iris
UNION ALL SELECT head, unnest([4, 5]), unnest([label, replace(label, ' ', '_')]) FROM members WHERE label IS NOT NULL
UNION ALL SELECT head, unnest([6, 7]), unnest([other, replace(other, ' ', '_')]) FROM members JOIN synonyms USING (name) WHERE NOT is_entity;

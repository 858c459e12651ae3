-- For each name of `theirs`, the key in `ours` that it meets, or else a key of its own.
CREATE OR REPLACE TABLE spelt AS
WITH forms AS (
    SELECT key, 0 AS shortened, key AS spelling FROM ours
    UNION ALL SELECT key, 1, short_name(key) AS spelling FROM ours WHERE spelling <> key
), met AS (
    SELECT name, key, distance
    FROM keyed_forms JOIN forms USING (spelling)
    -- Two full IRIs that differ name two entities.
    WHERE distance < 2 OR $of_relations OR NOT (shortened = 1 AND contains(name, '://') AND contains(key, '://'))
    QUALIFY row_number() OVER (PARTITION BY name ORDER BY distance, shortened, key) = 1
), sure AS (
    -- Of several entities that are all called Paris, none is known to be the mentions' Paris.
    FROM met QUALIFY distance < 2 OR $of_relations OR count(*) OVER (PARTITION BY key) = 1
), own AS (
    SELECT name, arg_max(spelling, distance) AS key
    FROM keyed_forms
    WHERE distance < CASE WHEN $of_relations THEN 3 ELSE 2 END
    GROUP BY name
)
SELECT name, coalesce(sure.key, own.key) AS key, sure.key IS NOT NULL AS met FROM own LEFT JOIN sure USING (name);

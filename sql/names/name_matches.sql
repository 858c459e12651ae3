-- Each key in `ours` that a head of `members` meets for sure. The gap is twice the distance, or one more.
CREATE OR REPLACE TABLE meetings AS
WITH forms AS (
    SELECT key, 0 AS shortened, key AS spelling FROM ours
    UNION ALL SELECT key, 1, short_name(key) AS spelling FROM ours WHERE spelling <> key
), met AS (
    SELECT name, key, min(2 * distance + shortened) AS gap
    FROM keyed_forms JOIN forms USING (spelling)
    -- Two full IRIs that differ name two things.
    WHERE distance < 2 OR NOT (shortened = 1 AND contains(name, '://') AND contains(key, '://'))
    GROUP BY name, key
)
-- Of several entities that are all called Paris, none is known to be the mentions' Paris. A label beats an altLabel.
-- The literal "Paris", as the value of a foaf:name, is not one of them.
FROM met
QUALIFY gap < 4 OR ($of_relations AND gap < 12)
    OR count(*) FILTER (gap > 0 OR is_iri(name)) OVER (PARTITION BY key ORDER BY gap >= 12) = 1;

-- For each name of `theirs`, the key that it meets, or else a key of its own.
CREATE OR REPLACE TABLE spelt AS
WITH sure AS (
    SELECT name AS head, arg_min(key, (gap, key)) AS key FROM meetings GROUP BY name
), own AS (
    SELECT name AS head, arg_min(spelling, (-distance, spelling)) AS key
    FROM keyed_forms
    WHERE distance < CASE WHEN $of_relations THEN 3 ELSE 2 END
    GROUP BY name
)
SELECT name, coalesce(sure.key, own.key) AS key, sure.key IS NOT NULL AS met
FROM (FROM members SEMI JOIN theirs USING (name)) JOIN own USING (head) LEFT JOIN sure USING (head);

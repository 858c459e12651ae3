-- The entities that may be one, as a run's `names` would list them.
CREATE TABLE duplicates AS
SELECT 'entity' AS kind, pair[1] AS name, pair[2] AS merged_into, NULL::VARCHAR AS document, false AS reversed,
    pair[3]::DOUBLE AS confidence, pair[4] AS reason
FROM (SELECT unnest($found::VARCHAR[][]) AS pair);

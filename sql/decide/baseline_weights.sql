-- The weight of a plain baseline.
CREATE OR REPLACE VIEW weights AS
SELECT id, CASE $pooling WHEN 'max' THEN "max" WHEN 'sum' THEN "sum" ELSE "noisy-or" END AS weight,
    {pooled_score: weight} AS terms
FROM baselines;

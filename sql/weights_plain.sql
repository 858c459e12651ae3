-- The weight of a plain baseline.
CREATE VIEW weights AS
SELECT id, CASE getvariable('method') WHEN 'max' THEN "max" WHEN 'sum' THEN "sum" ELSE "noisy-or" END AS weight,
    {pooled_score: weight} AS terms
FROM baselines;

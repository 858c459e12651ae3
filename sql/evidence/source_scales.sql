-- Sources whose scores vary as much within each as among all are outlets read by one extractor: their scores compare.
CREATE VIEW source_scales AS
SELECT count(*) > 1 AS several, NOT several OR coalesce(
    sum(freedom) >= 30 AND sum(freedom * spread) / sum(freedom) > 0.9 * (SELECT var_samp(peak) FROM support) + 1e-9, false
) AS comparable
FROM (SELECT count(*) - 1 AS freedom, var_samp(peak) AS spread FROM support GROUP BY source);

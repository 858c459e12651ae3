-- A kind of score is certain when, under it, the scores of every mention of a file make a whole distribution.
CREATE OR REPLACE VIEW certain_kind AS
SELECT DISTINCT CASE
    WHEN max(rows) < 2 THEN NULL
    WHEN bool_and(abs(total - 100) <= 0.1) THEN 'percent'
    WHEN bool_and(abs(total_exp - 1) <= 0.001) THEN 'log-probability'
END
FROM (
    SELECT file, count(*) AS rows, fsum(number) AS total, fsum(exp(least(number, 1))) AS total_exp
    FROM score_rows
    WHERE isfinite(number)
    GROUP BY file, mention
)
GROUP BY file;

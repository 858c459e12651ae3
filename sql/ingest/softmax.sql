-- Softmax over the logits of each mention. One on its own keeps its sigmoid: it stands against an NA of 0.
CREATE OR REPLACE VIEW score_rows AS
WITH raised AS (
    SELECT *, if(score IS NULL, NULL, greatest(least(number, 1e300), -1e300)) AS logit,
        exp(logit - max(logit) OVER (PARTITION BY file, mention)) AS odds
    FROM given_scores
)
SELECT * EXCLUDE (logit, odds) REPLACE (
    if(count(odds) OVER one > 1, odds / from_units(sum(units(odds)) OVER one), score) AS score
)
FROM raised
WINDOW one AS (PARTITION BY file, mention);

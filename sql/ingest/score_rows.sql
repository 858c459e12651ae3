-- The rows with their mention, and their score as a probability: NULL where the row cannot be used.
-- Scored rows that share a mention_id and a source are one mention, unless scores are independent. Any other row is its own.
CREATE OR REPLACE VIEW given_scores AS
WITH numbered AS (
    SELECT * EXCLUDE (score), score AS score_given, as_number(score) AS number, CASE
        WHEN mention_id IS NULL OR score IS NULL OR $kind IN ('independent', 'independent-logits', 'ignore')
            THEN -entry
        WHEN source IS NOT NULL THEN (hash(source, mention_id::VARCHAR) >> 1)::BIGINT
        WHEN id >= 0 AND (typeof(mention_id) = 'BIGINT' OR id::VARCHAR = mention_id::VARCHAR) THEN id
        ELSE (hash(mention_id) >> 1)::BIGINT
    END AS mention
    FROM (SELECT *, try_cast(mention_id AS BIGINT) AS id FROM keyed_rows)
), scaled AS (
    SELECT *, CASE
        WHEN score_given IS NULL OR $kind = 'ignore' THEN $unscored
        WHEN $kind = 'percent' AND NOT ends_with(score_given::VARCHAR, '%') THEN number / 100
        WHEN $kind = 'log-probability' THEN exp(if(number > 1, 1, number))
        WHEN $kind LIKE '%logits' AND NOT isnan(number) THEN 1 / (1 + exp(least(-number, 700)))
        ELSE number
    END AS probability
    FROM numbered
)
SELECT *, score_given IS NULL OR $kind = 'ignore' AS unscored, CASE
    WHEN fault IS NULL AND subject IS NOT NULL AND relation IS NOT NULL AND object IS NOT NULL AND probability BETWEEN 0 AND 1
    THEN probability
END AS score
FROM scaled;

CREATE OR REPLACE VIEW score_rows AS FROM given_scores;

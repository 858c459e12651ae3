-- The rows of one file with their mention, and their score as a probability: NULL where the row cannot be used.
-- Scored rows that share a mention_id are one mention, unless scores are independent. Any other row is its own.
CREATE OR REPLACE MACRO alone() AS getvariable('kind') IN ('independent', 'independent-logits', 'ignore');
CREATE OR REPLACE MACRO sigmoid(x) AS 1 / (1 + exp(least(-x, 700)));

CREATE OR REPLACE VIEW numbered AS
SELECT *, CASE
    WHEN mention_id IS NULL OR score IS NULL OR alone() THEN -entry
    WHEN typeof(mention_id) = 'BIGINT' AND try_cast(mention_id AS BIGINT) >= 0 THEN try_cast(mention_id AS BIGINT)
    ELSE (hash(mention_id) >> 1)::BIGINT
END AS mention, as_number(score) AS number
FROM keyed_rows;

CREATE OR REPLACE VIEW scaled AS
SELECT *, CASE
    WHEN score IS NULL OR getvariable('kind') = 'ignore' THEN getvariable('unscored')
    WHEN getvariable('kind') = 'percent' AND NOT ends_with(score::VARCHAR, '%') THEN number / 100
    WHEN getvariable('kind') = 'log-probability' THEN exp(least(number, 1))
    WHEN getvariable('kind') = 'independent-logits' AND NOT isnan(number) THEN sigmoid(number)
    ELSE number
END AS probability
FROM numbered;

-- Softmax. A logit on its own stands against NA's, which is 0.
CREATE OR REPLACE VIEW softmaxed AS
SELECT * EXCLUDE (odds), CASE
    WHEN score IS NULL THEN getvariable('unscored')
    WHEN count(*) OVER one = 1 AND odds IS NOT NULL THEN sigmoid(number)
    ELSE odds / from_units(sum(units(odds)) OVER one)
END AS probability
FROM (
    SELECT *, CASE WHEN number < 'inf'::DOUBLE THEN exp(number - max(if(isfinite(number), number, -1e300)) OVER one) END AS odds
    FROM numbered
    WINDOW one AS (PARTITION BY mention)
)
WINDOW one AS (PARTITION BY mention);

CREATE OR REPLACE VIEW score_rows AS
SELECT getvariable('file')::BIGINT AS file, * EXCLUDE (score), score AS score_given, CASE
    WHEN fault IS NULL AND subject IS NOT NULL AND relation IS NOT NULL AND object IS NOT NULL
        AND probability BETWEEN 0 AND 1
    THEN probability
END AS score
FROM query_table(if(getvariable('kind') = 'logits', 'softmaxed', 'scaled'));

-- A kind is certain when every mention's scores make a whole distribution under it.
CREATE OR REPLACE VIEW certain_kind AS
SELECT CASE
    WHEN max(rows) < 2 THEN NULL
    WHEN bool_and(abs(total - 100) <= 0.1) THEN 'percent'
    WHEN bool_and(abs(total_exp - 1) <= 0.001) THEN 'log-probability'
END
FROM (
    SELECT count(*) AS rows, fsum(number) AS total, fsum(exp(least(number, 1))) AS total_exp
    FROM numbered
    WHERE isfinite(number)
    GROUP BY mention
);

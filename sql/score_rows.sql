-- The rows of one file, with their mention: scored rows that share a mention_id are one, any other row is its own.
CREATE VIEW score_rows AS
SELECT
    getvariable('file')::BIGINT AS file,
    * EXCLUDE (score),
    CASE
        WHEN mention_id IS NULL OR raw.score IS NULL THEN -row
        WHEN typeof(mention_id) = 'BIGINT' AND try_cast(mention_id AS BIGINT) >= 0 THEN try_cast(mention_id AS BIGINT)
        ELSE (hash(mention_id) >> 1)::BIGINT
    END AS mention,
    CASE WHEN raw.score IS NULL THEN getvariable('unscored') ELSE try_cast(raw.score AS DOUBLE) END AS score,
    raw.score AS score_given
FROM raw;

CREATE VIEW row_faults AS
SELECT row, CASE
    WHEN subject IS NULL OR relation IS NULL OR object IS NULL
        THEN 'the subject, relation or object is empty. Fill it in or delete the row.'
    ELSE format('the score {} is not a number from 0 to 1. Give a probability.', score_given)
END
FROM score_rows
WHERE subject IS NULL OR relation IS NULL OR object IS NULL OR score IS NULL OR NOT score BETWEEN 0 AND 1;

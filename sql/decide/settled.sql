-- The candidates, once the imprecise ones are out.
CREATE VIEW settled AS
SELECT * REPLACE (
    CASE WHEN status IN ('open', 'blocked', 'doubtful') AND id IN (FROM imprecise) THEN 'below-precision' ELSE status END AS status
)
FROM candidates
ORDER BY id;

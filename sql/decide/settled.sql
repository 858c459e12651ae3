-- The candidates, once implied facts are in and imprecise ones out.
CREATE VIEW settled AS
SELECT extended.* REPLACE (
    CASE WHEN status NOT IN ('open', 'blocked') THEN status WHEN cut THEN 'below-precision' WHEN accepted THEN 'open' ELSE status END AS status
)
FROM extended JOIN outcomes USING (id)
ORDER BY id;

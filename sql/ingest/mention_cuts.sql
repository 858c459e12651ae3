-- Mention numbers at which `scores` can be cut into slices of `step` row groups, which few others overlap.
-- A file whose mentions are scattered has none.
CREATE OR REPLACE VIEW mention_cuts AS
WITH row_groups AS MATERIALIZED (
    SELECT stats_min_value::BIGINT AS low, stats_max_value::BIGINT AS high, row_number() OVER (ORDER BY low) AS place
    FROM parquet_metadata($path)
    WHERE path_in_schema = 'mention'
)
SELECT DISTINCT low
FROM row_groups cut
WHERE place % $step = 0
    AND (SELECT count(*) FROM row_groups WHERE low < cut.low AND cut.low <= high) <= 1 + $step // 4
ORDER BY low;

-- The candidates that a reviewer could be asked about, or a sample of them, and those already judged.
-- A run of another method has no log-odds, so its order of candidates stands in for them.
CREATE TABLE reviewable AS
WITH placed AS (
    SELECT *, status IN ('pinned', 'vetoed') OR id IN (SELECT id FROM triples WHERE correct) AS judged,
        (rank() OVER (ORDER BY redundancy_score, weight NULLS FIRST) - 0.5) / count(*) OVER () AS percentile
    FROM candidates
    WHERE mentions > 0 AND status IN ('open', 'easy', 'blocked', 'doubtful', 'below-precision', 'contradicts-kb', 'pinned', 'vetoed')
)
SELECT p.id, judged, coalesce(log_odds, ln(percentile / (1 - percentile)) - 1) AS log_odds,
    tie_break(s.name, r.name, o.name) AS lot
FROM placed p JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object
QUALIFY judged OR row_number() OVER (PARTITION BY judged ORDER BY lot, p.id) <= $pool;

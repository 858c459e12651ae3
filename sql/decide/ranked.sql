-- Pinned facts first, then easy ones by RC, then the rest by weight. Values equal to 6 places are tied.
-- The score maps each stage onto an interval of its own: below 1 for weights, from 1 to 2 for easy facts, 2 for pins.
CREATE TABLE ranked AS
WITH accepted AS (
    SELECT id, CASE status WHEN 'open' THEN $last_stage WHEN 'doubtful' THEN 'evidence' ELSE status END AS stage,
        CASE stage WHEN 'pinned' THEN 2 WHEN 'easy' THEN 1 ELSE 0 END AS tier,
        round(CASE stage WHEN 'pinned' THEN 0 WHEN 'easy' THEN redundancy_score ELSE weight END, 6) AS evidence,
        doubtful IS TRUE AS doubtful
    FROM candidates LEFT JOIN chosen USING (id)
    WHERE status IN ('pinned', 'easy') OR chosen.id IS NOT NULL
)
SELECT id, rank() OVER (ORDER BY tier DESC, doubtful, evidence DESC) AS rank, tier + evidence / (1 + evidence) AS score, stage, doubtful
FROM accepted;

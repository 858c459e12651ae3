-- The weight is -ln(1 - p). It rises with the log-odds without end, and many doubtful facts do not outweigh a sure one.
CREATE VIEW judged AS
SELECT id, subject, relation, object, mentions, redundancy_score,
    status = 'pinned' OR (status IN ('open', 'blocked') AND strong) AS overrules,
    status,
    CASE WHEN status <> 'pooled' AND mentions > 0 THEN greatest(log_odds, 0) + ln(1 + exp(-abs(log_odds))) + 1e-6 END AS weight,
    CASE WHEN weight IS NOT NULL THEN terms END AS terms,
    CASE WHEN weight IS NOT NULL THEN log_odds END AS log_odds,
    CASE
        WHEN status = 'pinned' THEN 1 WHEN status = 'vetoed' THEN 0
        WHEN weight IS NOT NULL THEN round(1 / (1 + exp(least(-log_odds, 700))), 9)
    END AS probability,
    false AS implied, spellings, note, beaten_by
FROM (SELECT id, subject, relation, object, mentions, redundancy_score, status, spellings, note, beaten_by FROM features)
JOIN (SELECT id, strong, log_odds, struct_pack(*COLUMNS(* EXCLUDE (id, strong, log_odds)), implied := 0::DOUBLE) AS terms FROM weighted) USING (id);

CREATE TABLE barred (id BIGINT);
CREATE VIEW unblocked AS
SELECT * REPLACE (CASE WHEN status = 'blocked' AND id NOT IN (FROM barred) THEN 'open' ELSE status END AS status)
FROM judged
ORDER BY id;

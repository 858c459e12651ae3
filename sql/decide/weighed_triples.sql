-- Each triple's notes: the screen's, then its terms' in their order.
CREATE VIEW notes AS
SELECT id, string_agg(note, '; ' ORDER BY place) AS note
FROM (SELECT id, note, 0 AS place FROM standings UNION ALL SELECT id, note, list_position($terms, term) FROM terms)
WHERE note IS NOT NULL
GROUP BY id;

-- The weight is -ln(1 - p). It rises with the log-odds without end, and a few weak facts do not outweigh a sure one.
CREATE VIEW weighed_triples AS
SELECT id, subject, relation, object, mentions, redundancy_score,
    correct IS TRUE OR (status IN ('open', 'blocked') AND strong) AS overrules,
    status,
    CASE WHEN mentions > 0 THEN greatest(log_odds, 0) + ln(1 + exp(-abs(log_odds))) + 1e-6 END AS weight,
    CASE WHEN weight IS NOT NULL THEN weighted_terms END AS terms,
    CASE WHEN weight IS NOT NULL THEN log_odds END AS log_odds,
    CASE WHEN correct IS NOT NULL THEN correct::INTEGER WHEN weight IS NOT NULL THEN round(1 / (1 + exp(least(-log_odds, 700))), 9) END AS probability,
    false AS implied, note, doubt
FROM (SELECT * EXCLUDE (note) FROM standings)
LEFT JOIN notes USING (id)
JOIN (
    SELECT id, strong, log_odds, doubt,
        struct_pack(*COLUMNS(* EXCLUDE (id, strong, log_odds, doubt)), implied := 0::DOUBLE) AS weighted_terms
    FROM weighted
) USING (id);

-- Only what is believed goes to the ILP, so that nothing doubtful can displace a fact.
CREATE TABLE barred (id BIGINT);
CREATE VIEW verdicts AS
SELECT * EXCLUDE (doubt, contends) REPLACE (
    CASE WHEN NOT contends THEN status WHEN log_odds < $cut THEN 'doubtful' ELSE 'open' END AS status,
    CASE WHEN contends AND log_odds < $cut THEN concat_ws('; ', $doubts[doubt + 1], note) ELSE note END AS note
)
FROM (SELECT *, status = 'open' OR (status = 'blocked' AND id NOT IN (FROM barred)) AS contends FROM weighed_triples)
ORDER BY id;

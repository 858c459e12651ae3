-- The weight is -ln(1 - p). It rises with the log-odds without end, and a few weak facts do not outweigh a sure one.
CREATE VIEW weighed_triples AS
SELECT id, subject, relation, object, mentions, redundancy_score, overrules, status,
    CASE WHEN mentions > 0 THEN greatest(log_odds, 0) + ln(1 + exp(-abs(log_odds))) + 1e-6 END AS weight,
    CASE WHEN mentions > 0 THEN packed END AS terms,
    CASE WHEN mentions > 0 THEN log_odds END AS log_odds,
    CASE WHEN correct IS NOT NULL THEN correct::INTEGER WHEN mentions > 0 THEN round(1 / (1 + exp(least(-log_odds, 700))), 9) END AS probability,
    false AS implied, note, doubt, status = 'open' OR (status = 'blocked' AND NOT barred) AS contends
FROM (SELECT * EXCLUDE (note) FROM standings)
POSITIONAL JOIN notes
POSITIONAL JOIN weighed;

-- Only what is believed goes to the ILP, so that nothing doubtful can displace a fact.
CREATE VIEW verdicts AS
SELECT * EXCLUDE (doubt, contends) REPLACE (
    CASE WHEN NOT contends THEN status WHEN log_odds < $cut THEN 'doubtful' ELSE 'open' END AS status,
    CASE WHEN contends AND log_odds < $cut THEN concat_ws('; ', $doubts[doubt + 1], note) ELSE note END AS note
)
FROM weighed_triples;

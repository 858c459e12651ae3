-- Sources whose scores vary as much within each as among all are outlets read by one extractor: their scores compare.
CREATE TABLE scales AS
SELECT count(*) AS sources, sources > 1 AS several, NOT several OR coalesce(
    sum(freedom) >= 30 AND sum(freedom * spread) / sum(freedom) > 0.9 * (SELECT var_samp(peak) FROM support) + 1e-9, false
) AS comparable
FROM (SELECT count(*) - 1 AS freedom, var_samp(peak) AS spread FROM support GROUP BY source);

-- A source disagrees when it lacks a triple of a document that it read, or without documents, of a subject that it
-- speaks of. Sources that hardly share a triple are no witnesses of one thing.
CREATE VIEW source_scales AS
WITH topics AS MATERIALIZED (
    SELECT DISTINCT id, source, if(document IS NULL, hash(subject), hash(document)) AS topic
    FROM attestations WHERE (SELECT several FROM scales)
), turnouts AS (
    SELECT given, present
    FROM (SELECT id, topic, count(*) AS given FROM topics GROUP BY ALL)
    JOIN (SELECT topic, count(DISTINCT source) AS present FROM topics GROUP BY topic) USING (topic)
)
FROM scales, (
    SELECT coalesce(count_if(given < present) / count(*) * least(1, 10 * count_if(given > 1) / count(*)), 0) AS disagreement FROM turnouts
);

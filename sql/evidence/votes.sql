-- A source weighs by how many others give its triples, against the mean source. Twenty imagined triples of the mean
-- source keep a small one from an extreme.
CREATE TABLE source_weights AS
WITH agreeing AS MATERIALIZED (
    SELECT source, count(*) AS triples, sum(others) AS others
    FROM (SELECT source, count(*) OVER (PARTITION BY id) - 1 AS others FROM support WHERE $several)
    GROUP BY source
), usual AS (
    SELECT from_units(sum(units(others / triples))) / count(*) + 0.01 AS rate FROM agreeing
)
SELECT source, triples, (others / rate + 0.01 * triples / rate + 20) / (triples + 20) AS weight FROM agreeing, usual;

-- Sources' scores are on scales of their own, so a vote goes by its percentile. In a small source the score has a say.
CREATE TABLE votes AS
SELECT id, source, weight * (0.5 + (triples * percentile + 5 * peak) / (triples + 5)) AS vote
FROM (
    SELECT *, (rank() OVER by_score - 1 + count(*) OVER by_score) / 2 / count(*) OVER (PARTITION BY source) AS percentile
    FROM support
    WHERE $several
    WINDOW by_score AS (PARTITION BY source ORDER BY peak)
) ranked
JOIN (SELECT * RENAME (source AS voter) FROM source_weights) ON voter IS NOT DISTINCT FROM source;

CREATE VIEW vote_terms AS SELECT id, ln(from_units(sum(units(vote)))) - 0.5 AS votes FROM votes GROUP BY id;

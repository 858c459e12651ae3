-- The triples that a question is about. It has a subject, and may have a relation and an object, as `names` and as `keys`.
-- Without an object, the subject may be at either end. Each end has a plain filter, which Parquet answers quickly.
CREATE MACRO rows_about(rows, question) AS TABLE
FROM query_table(rows) WHERE subject = question[1] AND (question[3] IS NULL OR object = question[3])
UNION ALL
FROM query_table(rows) WHERE question[3] IS NULL AND object = question[1] AND subject <> question[1];

CREATE TABLE decided AS
FROM (FROM rows_about('ranking', $names) UNION ALL BY NAME FROM rows_about('rejected', $names))
WHERE $names[2] IS NULL OR relation = $names[2];

-- From here on, this hides the run's other scores. For an entity alone it is empty: nearly every relation has some score.
CREATE TEMP TABLE scores AS FROM rows_about('scores', $keys) WHERE relation = $keys[2];

CREATE TABLE matches AS
FROM decided UNION ALL BY NAME
FROM (
    SELECT s.name AS subject, r.name AS relation, o.name AS object, 'unlisted' AS reason, best_score
    FROM (SELECT subject, relation, object, max(score) AS best_score FROM scores ANTI JOIN repeats USING (file, mention) GROUP BY ALL)
    JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object
    WHERE best_score > 0
) ANTI JOIN decided USING (subject, relation, object);

-- Kept, then doubtful, then rejected, then never a candidate; the strongest first, up to a limit for each.
CREATE TABLE picked AS
SELECT row_number() OVER (ORDER BY verdict, place) AS n, * EXCLUDE (verdict, place)
FROM (
    SELECT *, CASE WHEN reason IS NULL THEN doubtful::INTEGER WHEN reason = 'unlisted' THEN 3 ELSE 2 END AS verdict,
        row_number() OVER (
            PARTITION BY verdict ORDER BY rank, best_score DESC, redundancy_score DESC, mentions DESC, subject, relation, object
        ) AS place
    FROM matches
)
WHERE place <= $most;

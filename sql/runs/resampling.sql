-- What a bootstrap draws from: the judged facts and the gold, counted by a hash bucket of their subject.
-- The metrics move only at a rank with a correct fact, so the ranks before one share its `step`.
CREATE TABLE steps AS
SELECT rank, count(*) FILTER (gains) OVER (ORDER BY rank) - gains::INTEGER AS step
FROM (SELECT rank, bool_or(correct) AS gains FROM graded_facts GROUP BY rank);

CREATE MACRO bucket_of(name) AS (md5_number_lower(name) % $buckets)::INTEGER;

CREATE VIEW fact_counts AS
SELECT step, bucket_of(subject) AS bucket, count(*)::DOUBLE AS facts, count_if(correct)::DOUBLE AS hits
FROM graded_facts JOIN steps USING (rank)
GROUP BY ALL;

CREATE VIEW gold_buckets AS SELECT bucket_of(subject) AS bucket FROM scored_gold;

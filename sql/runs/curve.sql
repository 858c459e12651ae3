-- The P-R curve of `keyed_facts`. Tied facts enter together, and labelled pairs, in either order, are left out.
CREATE OR REPLACE VIEW labelled_pairs AS SELECT subject, object FROM labels UNION SELECT object, subject FROM labels;

CREATE OR REPLACE TABLE scored_gold AS
SELECT DISTINCT subject, relation, object FROM gold ANTI JOIN labelled_pairs USING (subject, object);

CREATE OR REPLACE TABLE graded_facts AS
SELECT subject, relation, object, min(rank) AS rank, bool_and(doubtful) AS doubtful,
    any_value(scored_gold.subject) IS NOT NULL AS correct
FROM (FROM keyed_facts ANTI JOIN labelled_pairs USING (subject, object)) LEFT JOIN scored_gold USING (subject, relation, object)
GROUP BY subject, relation, object;

-- Temporary, so that it hides the `curve` of a run that is scored again.
CREATE OR REPLACE TEMP TABLE curve AS
SELECT rank, (sum(count(*)) OVER best_first)::BIGINT AS facts, (sum(count_if(correct)) OVER best_first)::BIGINT AS hits,
    hits / facts AS precision, hits / (SELECT count(*) FROM scored_gold) AS recall
FROM graded_facts
GROUP BY rank
WINDOW best_first AS (ORDER BY rank)
ORDER BY rank;

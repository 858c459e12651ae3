-- The P-R curve and its metrics. Tied facts enter together, and labelled pairs, in either order, are left out.
CREATE OR REPLACE VIEW labelled_pairs AS SELECT subject, object FROM labels UNION SELECT object, subject FROM labels;

CREATE OR REPLACE TABLE scored_gold AS
SELECT DISTINCT subject, relation, object FROM gold ANTI JOIN labelled_pairs USING (subject, object);

CREATE OR REPLACE TABLE judged AS
SELECT subject, relation, object, min(rank) AS rank, any_value(scored_gold.subject) IS NOT NULL AS correct
FROM (FROM keyed_facts ANTI JOIN labelled_pairs USING (subject, object)) LEFT JOIN scored_gold USING (subject, relation, object)
GROUP BY subject, relation, object;

CREATE OR REPLACE TABLE curve AS
SELECT rank, (sum(count(*)) OVER best_first)::BIGINT AS facts,
    sum(count_if(correct)) OVER best_first / sum(count(*)) OVER best_first AS precision,
    sum(count_if(correct)) OVER best_first / (SELECT count(*) FROM scored_gold) AS recall
FROM judged
GROUP BY rank
WINDOW best_first AS (ORDER BY rank)
ORDER BY rank;

CREATE OR REPLACE VIEW metrics AS
SELECT
    round(coalesce(fsum((least(recall, 0.25) - least(before, 0.25)) * precision), 0) / 0.25, 9) AS p25,
    round(coalesce(fsum((recall - before) * precision), 0), 9) AS ap,
    round(coalesce(max(2 * precision * recall / (precision + recall)) FILTER (recall > 0), 0), 9) AS max_f1
FROM (SELECT *, lag(recall, 1, 0) OVER (ORDER BY rank) AS before FROM curve);

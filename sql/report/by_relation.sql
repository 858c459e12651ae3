-- The report's tables against the gold. They read what runs/curve.sql left, so labelled pairs are out of them too.
CREATE TABLE by_relation AS
SELECT coalesce(name, relation) AS relation, coalesce(facts, 0) AS facts, coalesce(correct, 0) AS correct, coalesce(gold, 0) AS gold,
    coalesce(lost, 0) AS lost
FROM (SELECT relation, count(*) AS facts, count_if(correct) AS correct FROM graded_facts WHERE NOT doubtful GROUP BY ALL)
FULL JOIN (SELECT relation, count(*) AS gold FROM scored_gold GROUP BY ALL) USING (relation)
LEFT JOIN relations ON key = relation
LEFT JOIN (SELECT relation AS name, count(*) AS lost FROM true_losses GROUP BY ALL) USING (name)
ORDER BY gold DESC, facts DESC, relation;

-- The last column of the paper's Table 2: how often a gold pair's mention has a gold relation first, second and third.
CREATE VIEW top_precision AS
WITH placed AS (
    SELECT subject, relation, object, row_number() OVER (PARTITION BY file, mention ORDER BY score DESC, relation) AS place
    FROM scores SEMI JOIN scored_gold USING (subject, object) ANTI JOIN repeats USING (file, mention)
    WHERE relation <> 'NA' AND score > 0
    QUALIFY place <= 3
)
SELECT count(scored_gold.subject) / (SELECT count_if(place = 1) FROM placed)
FROM placed LEFT JOIN scored_gold USING (subject, relation, object)
GROUP BY place
ORDER BY place;

-- Every triple that a stage could accept, with its RC and its label, numbered in code-point order.
CREATE TABLE labelled AS
SELECT labels.* REPLACE (s.id AS subject, r.id AS relation, o.id AS object)
FROM labels JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object;

CREATE TABLE tallies AS
WITH in_kb AS MATERIALIZED (
    SELECT id FROM entities WHERE $weak AND key IN (SELECT unnest([subject, object]) FROM kb)
), summed AS (
    SELECT subject, relation, object, round(from_units(sum(certainty)), 9) AS redundancy_score,
        sum(mentions) AS mentions, from_units(sum(score_sum)) AS score_sum
    FROM partial_redundancy
    GROUP BY ALL
    -- Scores under the floor make a candidate if they add up to it, or if the KB can speak for one of its entities.
    HAVING NOT $weak OR sum(score_sum) >= units($floor) OR subject IN (FROM in_kb) OR object IN (FROM in_kb)
)
SELECT (row_number() OVER (ORDER BY subject, relation, object) - 1)::INTEGER AS id, subject, relation, object,
    coalesce(mentions, 0)::INTEGER AS mentions, coalesce(redundancy_score, 0) AS redundancy_score, score_sum,
    correct IS TRUE AS overrules, correct IS FALSE AS vetoed, file AS label_file, row AS label_row
FROM summed FULL JOIN labelled USING (subject, relation, object)
WHERE mentions IS NOT NULL OR correct
ORDER BY id;

CREATE TABLE dated AS
SELECT id, file, row, valid_from, valid_to FROM labelled JOIN tallies USING (subject, relation, object)
WHERE correct AND valid_from IS NOT NULL;

-- These may be misspelt.
CREATE VIEW unmentioned_labels AS
SELECT correct, count(*), min((file, row))
FROM labelled ANTI JOIN (FROM tallies WHERE mentions > 0) USING (subject, relation, object)
GROUP BY correct
ORDER BY correct;

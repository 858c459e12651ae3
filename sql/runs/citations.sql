-- The evidence for each triple of `cited`, which has a `place` and names: who stated it, where, and in which words.
-- A score below `floor` is no statement, unless the triple has no better one.
CREATE OR REPLACE TABLE statements_cited AS
SELECT place, m.* EXCLUDE (subject, relation, object)
FROM cited c
JOIN entities s ON s.name = c.subject JOIN relations r ON r.name = c.relation JOIN entities o ON o.name = c.object
JOIN (SELECT subject, relation, object, score, source, document, sentence, extra FROM scores) m
    ON (m.subject, m.relation, m.object) = (s.key, r.key, o.key)
QUALIFY m.score >= least($floor, max(m.score) OVER (PARTITION BY place));

CREATE OR REPLACE VIEW citations AS
WITH worded AS (
    SELECT place, list(sentence ORDER BY best DESC, sentence) AS sentences
    FROM (SELECT place, sentence, max(score) AS best FROM statements_cited WHERE sentence IS NOT NULL GROUP BY ALL)
    GROUP BY place
), found AS (
    SELECT place, list_sort(list_distinct(list(source))) AS sources,
        list_sort(list_distinct(flatten(list(string_split_regex(document, '; |<SEP>'))))) AS documents
    FROM statements_cited
    WHERE coalesce(source, document) IS NOT NULL
    GROUP BY place
)
SELECT place, coalesce(sources, []) AS sources, coalesce(documents, []) AS documents, coalesce(sentences, []) AS sentences
FROM cited LEFT JOIN found USING (place) LEFT JOIN worded USING (place);

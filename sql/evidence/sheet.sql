-- The review sheet: each chosen fact with an empty verdict, and the three best sentences and documents behind it.
CREATE VIEW sheet AS
WITH sheet_triples AS (
    SELECT place, s.name AS subject, r.name AS relation, o.name AS object, s.label AS subject_name, o.label AS object_name,
        s.key AS subject_key, r.key AS relation_key, o.key AS object_key
    FROM picks JOIN candidates USING (id)
    JOIN entities s ON s.id = subject
    JOIN relations r ON r.id = relation
    JOIN entities o ON o.id = object
), said AS (
    SELECT place, sentence, document, source, max(score) AS best
    FROM scores m
    JOIN sheet_triples ON (m.subject, m.relation, m.object) = (subject_key, relation_key, object_key)
    GROUP BY ALL
), quoted AS (
    -- A spreadsheet's cell holds 32,767 characters.
    SELECT place, string_agg(sentence[:5000], ' | ' ORDER BY best DESC, sentence) AS sentences
    FROM (
        SELECT place, sentence, max(best) AS best FROM said WHERE sentence IS NOT NULL GROUP BY place, sentence
        QUALIFY row_number() OVER (PARTITION BY place ORDER BY max(best) DESC, sentence) <= 3
    )
    GROUP BY place
), found AS (
    SELECT place, array_to_string(list_sort(list_distinct(list(document)))[:3], ' | ') AS documents,
        array_to_string(list_sort(list_distinct(list(source)))[:10], ' | ') AS sources
    FROM said
    GROUP BY place
)
SELECT row_id(subject, relation, object) AS row_id, subject, relation, object, NULL::VARCHAR AS correct,
    CASE WHEN subject_name IS NOT NULL OR object_name IS NOT NULL THEN
        concat_ws(' ', coalesce(subject_name, subject), relation, coalesce(object_name, object))
    END AS in_words,
    sentences, nullif(documents, '') AS documents, nullif(sources, '') AS sources
FROM sheet_triples LEFT JOIN quoted USING (place) LEFT JOIN found USING (place)
ORDER BY place;

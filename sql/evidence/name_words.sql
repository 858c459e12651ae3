-- What tells of an entity's kind in its name: its shape, its words, its first and last, its ending, and for a number, its
-- order of magnitude. Freebase's and Wikidata's identifiers tell nothing.
CREATE VIEW all_names AS
SELECT id, coalesce(label, name) AS name FROM entities UNION ALL SELECT id, name FROM kb_names WHERE id < 0;

CREATE VIEW name_words AS
WITH worded AS (
    SELECT id, name, regexp_extract_all(lower(name[:100]), '[\pL\pN]+') AS words
    FROM all_names
    WHERE NOT regexp_full_match(name, '/?[mg][./][01][0-9a-z_]+(\W\w*)?|[A-Za-z]{1,2}\d+')
)
SELECT id, hash(word)
FROM (
    SELECT id, unnest(words[:8] || [
        '#' || regexp_replace(regexp_replace(regexp_replace(name[:100], '\p{Lu}+', 'A', 'g'), '[^\PL\p{Lu}]+', 'a', 'g'), '\pN+', '0', 'g')[:12],
        '^' || words[1], '$' || words[-1], '~' || words[-1][-3:], '=' || least(len(words), 6),
        '*' || round(2 * log(abs(try_cast(name AS DOUBLE)) + 1))
    ]) AS word
    FROM worded
)
WHERE word IS NOT NULL;

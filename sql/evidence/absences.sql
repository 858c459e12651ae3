-- How far a mention's names are absent from its sentence. Most scored ones have both letter for letter, and need no closer look.
CREATE TABLE quoted AS
SELECT file, mention, subject, object, min(sentence) AS sentence, bool_or(unscored) AS unscored
FROM readings JOIN entities s ON s.id = subject JOIN entities o ON o.id = object
WHERE readings.sentence IS NOT NULL AND (unscored OR NOT (contains(readings.sentence, s.name) AND contains(readings.sentence, o.name)))
GROUP BY ALL;

-- 0 if the text has one of the names, up to 1 if it has none of their words.
CREATE MACRO absence(names, text) AS list_min([
    CASE WHEN contains(text, name) THEN 0
    ELSE 1 - 0.4 * list_avg([contains(text, ' ' || word)::INTEGER FOR word IN string_split(name, ' ')]) END
    FOR name IN names
]);

-- Whether the text has not even the start of a word of the names. "Polish" is a trace of Poland, and "1867" of 1867-11-07.
CREATE MACRO traceless(names, text) AS NOT list_bool_or([
    contains(text, name) OR list_bool_or([contains(text, ' ' || word[:3]) FOR word IN string_split(name, ' ')])
    FOR name IN names
]);

-- "Paris (city)" is sought as Paris. A blank node has no name that a text could lack.
CREATE TABLE sought AS
SELECT id, list(DISTINCT words(regexp_replace(spelling, '(.)\(.*', '\1'))) FILTER (spelling IS NOT NULL) AS names
FROM (
    SELECT id, unnest([if(starts_with(e.name, '_:'), '', e.name), label, alias]) AS spelling
    FROM entities e LEFT JOIN (FROM aliases WHERE kind = 'entity') a ON words(a.name) = words(e.name)
    WHERE id IN (SELECT unnest([subject, object]) FROM quoted)
    UNION ALL
    SELECT id, names.name FROM names JOIN entities e ON e.name = merged_into WHERE kind = 'entity'
)
GROUP BY id;

CREATE VIEW absences AS
SELECT file, mention, no_subject + no_object AS lacking, invented, string_split(trim(lead), ' ')[-2:] AS cues
FROM (
    SELECT file, mention, absence(s.names, text) AS no_subject, absence(o.names, text) AS no_object,
        CASE WHEN no_object > 0 AND unscored THEN traceless(o.names, text) ELSE false END AS invented,
        CASE WHEN unscored THEN list_min([text[:nullif(position(' ' || name || ' ' IN text || ' '), 0)] FOR name IN o.names]) END AS lead
    FROM quoted
    JOIN (SELECT sentence, ' ' || words(sentence) AS text FROM (SELECT DISTINCT sentence FROM quoted)) USING (sentence)
    JOIN sought s ON s.id = subject JOIN sought o ON o.id = object
);

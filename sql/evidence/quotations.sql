-- The mentions that have a text, and how far each of their two names is absent from it.
CREATE VIEW with_text AS
FROM attestations WHERE $screen AND sentence IS NOT NULL
    -- What a graph says of an edge that has no type is a description, which need not name its ends.
    AND id NOT IN (SELECT triples.id FROM triples JOIN relations ON relations.id = relation WHERE key = 'related_to');

-- Most scored ones have both names letter for letter, and need no closer look.
CREATE TABLE quoted AS
SELECT subject, object, sentence, bool_or(unscored) AS unscored
FROM with_text JOIN entities s ON s.id = subject JOIN entities o ON o.id = object
WHERE unscored OR NOT (contains(sentence, s.name) AND contains(sentence, o.name))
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

CREATE TABLE absences AS
SELECT subject, object, sentence, absence(s.names, text) AS no_subject, absence(o.names, text) AS no_object,
    CASE WHEN no_object > 0 THEN traceless(o.names, text) ELSE false END AS invented,
    CASE WHEN unscored THEN list_min([text[:nullif(position(' ' || name || ' ' IN text || ' '), 0)] FOR name IN o.names]) END AS lead
FROM quoted
JOIN (SELECT sentence, ' ' || words(sentence) AS text FROM (SELECT DISTINCT sentence FROM quoted)) USING (sentence)
JOIN sought s ON s.id = subject JOIN sought o ON o.id = object;

-- Names that are hardly ever in their sentences are identifiers.
DELETE FROM absences WHERE (
    SELECT sum(units(no_subject + no_object)) >= units(1.8) * count(*)::HUGEINT FROM with_text LEFT JOIN absences USING (subject, object, sentence)
);

-- A model that scores its triples was given their names, often linked to others than the text's, so it gets off lightly.
CREATE VIEW grounded_attestations AS
SELECT *, if(sentence IS NULL, NULL, coalesce(no_subject + no_object, 0)) / CASE WHEN unscored THEN 2 ELSE 8 END AS absent
FROM attestations LEFT JOIN (SELECT * EXCLUDE (lead), string_split(trim(lead), ' ')[-2:] AS cues FROM absences) USING (subject, object, sentence);

-- The mentions of the triples of which a text has something to say.
CREATE TABLE quotations AS
SELECT id, subject, object, unscored, source, document, sentence, absent, unscored AND invented AS invented, cues
FROM grounded_attestations
WHERE $screen AND (sentence IS NOT NULL OR (unscored AND document IS NOT NULL))
    AND (unscored OR (subject, object) IN (SELECT (subject, object) FROM absences));

-- Whether a triple's names are in its sentences.

-- 0 if the text has one of the names, up to 1 if it has none of their words. "Paris (city)" is sought as Paris.
CREATE MACRO absence(names, text) AS list_min([
    CASE WHEN contains(text, name) THEN 0
    ELSE 1 - 0.4 * list_avg([contains(text, ' ' || word)::INTEGER FOR word IN string_split(name, ' ')]) END
    FOR name IN names
]);

CREATE TABLE grounded AS
WITH sought AS MATERIALIZED (
    SELECT id, list(DISTINCT words(regexp_replace(spelling, '(.)\(.*', '\1'))) FILTER (spelling IS NOT NULL) AS names
    FROM (
        SELECT id, unnest([e.name, label, alias]) AS spelling
        FROM entities e
        LEFT JOIN (FROM aliases WHERE kind = 'entity') a ON words(a.name) = words(e.name)
        WHERE id IN (SELECT unnest([subject, object]) FROM quotations WHERE sentence IS NOT NULL)
    )
    GROUP BY id
), texts AS (
    SELECT sentence, ' ' || words(sentence) AS text FROM (SELECT DISTINCT sentence FROM quotations)
)
-- A model that scores its triples was given their names, often linked to others than the text's, so it gets off lightly.
SELECT quotations.id, min(absence(s.names, text) + absence(o.names, text)) / 2 AS absent,
    CASE WHEN bool_and(unscored) THEN absent ELSE absent / 4 END AS discount
FROM quotations JOIN texts USING (sentence) JOIN sought s ON s.id = subject JOIN sought o ON o.id = object
GROUP BY ALL;

CREATE VIEW text_terms AS
SELECT id, -crowding AS response,
    -- Names that are hardly ever in their sentences are identifiers.
    -discount * worded::INTEGER AS grounding,
    CASE WHEN grounding < 0 THEN 'a name is not in its sentence' END AS grounding_note
FROM responses FULL JOIN grounded USING (id), (SELECT sum(units(absent)) < units(0.9) * count(*)::HUGEINT AS worded FROM grounded);

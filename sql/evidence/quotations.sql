-- Names that are hardly ever in their sentences are identifiers.
CREATE TABLE wording AS SELECT sum(units(lacking)) < units(1.8) * count(lacking)::HUGEINT AS tells FROM attestations;

-- A model that scores its triples was given their names, often linked to others than the text's, so it gets off lightly.
CREATE VIEW grounded_attestations AS
SELECT * EXCLUDE (lacking, tells) REPLACE (if(tells, invented, NULL) AS invented, if(tells, cues, NULL) AS cues),
    if(has_text, if(tells, coalesce(lacking, 0), 0), NULL) / CASE WHEN unscored THEN 2 ELSE 8 END AS absent
FROM attestations, wording;

-- The mentions of the triples of which a text has something to say.
CREATE TABLE quotations AS
SELECT id, subject, object, unscored, source, document, sentence, absent, unscored AND invented AS invented, cues
FROM grounded_attestations
WHERE $screen AND (has_text OR (unscored AND document IS NOT NULL))
    AND (unscored OR id IN (SELECT id FROM grounded_attestations WHERE absent > 0 OR unscored));

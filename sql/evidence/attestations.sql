CREATE VIEW numbered_readings AS FROM readings JOIN triples USING (subject, relation, object);

-- Each reading by its triple's id. Sentences are most of the input, and only those of unscored mentions are kept.
CREATE TABLE attestations AS
SELECT id, subject, object, file, score, unscored, source, document, sentence IS NOT NULL AS has_text,
    if(unscored, sentence, NULL) AS sentence,
    if(of_its_ends AND has_text, coalesce(lacking, 0), NULL) AS lacking, invented AND of_its_ends AS invented, if(of_its_ends, cues, NULL) AS cues
FROM numbered_readings
-- What a graph says of an edge that has no type is a description, which need not name its ends.
JOIN (SELECT id AS relation, key <> 'related_to' AS of_its_ends FROM relations) USING (relation)
LEFT JOIN absences USING (file, mention);

-- A source that scores its other rows has not vouched for one that it leaves blank.
UPDATE attestations SET score = $blank
WHERE unscored AND coalesce(source, '') IN (SELECT coalesce(source, '') FROM attestations WHERE NOT unscored);

CREATE TABLE listed AS SELECT id, subject, relation, object FROM triples WHERE correct OR id IN (SELECT id FROM shortlisted);

-- Each reading by its triple's id, with the source, document and sentence of its mention where the files give them.
CREATE TABLE attestations AS
WITH details AS (
    SELECT file, mention, min(source) AS source, min(document) AS document, min(sentence) AS sentence
    FROM scores SEMI JOIN readings USING (file, mention)
    WHERE $detailed AND score >= (SELECT min(score) FROM readings)
    GROUP BY ALL
)
SELECT id, subject, object, file, score, unscored, source, document, sentence
FROM readings JOIN triples USING (subject, relation, object) LEFT JOIN details USING (file, mention);

-- A source that scores its other rows has not vouched for one that it leaves blank.
UPDATE attestations SET score = $blank
WHERE unscored AND coalesce(source, '') IN (SELECT coalesce(source, '') FROM attestations WHERE NOT unscored);

CREATE TABLE listed AS SELECT id, subject, relation, object FROM triples WHERE correct OR id IN (SELECT id FROM shortlisted);

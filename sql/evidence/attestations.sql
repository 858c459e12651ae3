-- Each reading by its triple's id, with the source, document and sentence of its mention where the files give them.
CREATE TABLE attestations AS
WITH details AS (
    SELECT file, mention, min(source) AS source, min(document) AS document, min(sentence) AS sentence
    FROM scores
    WHERE $detailed AND score >= (SELECT min(score) FROM readings)
    GROUP BY ALL
)
SELECT id, subject, object, file, score, score = $unscored AS unscored, source, document, sentence
FROM readings JOIN triples USING (subject, relation, object) LEFT JOIN details USING (file, mention);

CREATE VIEW listed AS FROM triples WHERE status = 'pinned' OR id IN (SELECT id FROM shortlisted);

-- Each reading by its triple's id, with the source, document and sentence of its mention where the files give them.
CREATE TABLE heard AS
WITH details AS (
    SELECT file, mention, min(source) AS source, min(document) AS document, min(sentence) AS sentence
    FROM (FROM scores UNION ALL BY NAME SELECT NULL::VARCHAR AS source, NULL::VARCHAR AS document, NULL::VARCHAR AS sentence WHERE false)
    WHERE getvariable('detailed') AND score >= (SELECT min(score) FROM readings)
    GROUP BY ALL
)
SELECT id, subject, object, file, score, score = getvariable('unscored') AS unscored, source, document, sentence
FROM readings JOIN triples USING (subject, relation, object) LEFT JOIN details USING (file, mention);

CREATE VIEW listed AS FROM triples WHERE status = 'pinned' OR id IN (SELECT id FROM shortlisted);

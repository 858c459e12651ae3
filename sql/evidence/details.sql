-- The rows that make candidates, with the periods and entity types that their files give.
CREATE TABLE details AS
SELECT t.id, t.subject, t.object, files.name AS file, row, scores.file AS file_number, mention,
    valid_from, valid_to, subject_type, subject_type_score, object_type, object_type_score
FROM scores
ANTI JOIN repeats USING (file, mention)
JOIN files USING (file)
JOIN entities s ON s.key = scores.subject
JOIN relations r ON r.key = scores.relation
JOIN entities o ON o.key = scores.object
JOIN tallies t ON t.subject = s.id AND t.relation = r.id AND t.object = o.id
WHERE score >= $floor AND coalesce(valid_from, valid_to, subject_type, object_type) IS NOT NULL;

INSERT INTO dated SELECT id, file, row, valid_from, valid_to FROM details;

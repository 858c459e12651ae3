-- Each score that reaches the candidate floor, by id.
CREATE VIEW readings AS
SELECT file, mention, s.id AS subject, r.id AS relation, o.id AS object, score, unscored, source, document, sentence
FROM (FROM scores ANTI JOIN repeats USING (file, mention)) scores
JOIN relations r ON r.key = scores.relation
JOIN entities s ON s.key = scores.subject
JOIN entities o ON o.key = scores.object
WHERE score >= $floor AND score > 0;

-- Each score that reaches the candidate floor, by id, with whether NA ranks above it in its mention.
CREATE VIEW counted_mentions AS FROM mentions ANTI JOIN repeats USING (file, mention);

CREATE TABLE readings AS
SELECT file, mention, s.id AS subject, r.id AS relation, o.id AS object, scores.score,
    ranks_below_na(scores.relation, scores.score, na) AS below_na
FROM scores
JOIN relations r ON r.key = scores.relation
JOIN (SELECT file, mention, na FROM counted_mentions WHERE score >= getvariable('floor') - 1e-12) USING (file, mention)
JOIN entities s ON s.key = scores.subject
JOIN entities o ON o.key = scores.object
WHERE scores.score >= getvariable('floor') AND scores.score > 0;

-- Every triple with its weight. One that no mention shortlists, and that stage 1 did not visit, is no candidate.
CREATE VIEW candidates AS
WITH listed AS (
    SELECT * REPLACE (
        CASE WHEN sure OR correct OR id IN (SELECT id FROM shortlisted) THEN status ELSE 'unlisted' END AS status
    )
    FROM triples
)
SELECT listed.id, subject, relation, object, mentions, redundancy_score, overrules, status, weight, terms
FROM listed LEFT JOIN weights ON weights.id = listed.id AND status = 'open'
ORDER BY listed.id;

-- The KB's facts, once each, spelt as the mentions spell them.
CREATE VIEW kb AS
SELECT DISTINCT s.key AS subject, r.key AS relation, o.key AS object
FROM statements
JOIN spelt_entities s ON s.name = subject JOIN spelt_relations r ON r.name = relation JOIN spelt_entities o ON o.name = object
WHERE r.key <> 'NA'
ORDER BY relation, subject, object;

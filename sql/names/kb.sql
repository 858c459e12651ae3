-- The KB's facts, once each, spelt as the mentions spell them, and the dates that it gives them.
CREATE VIEW keyed_statements AS
SELECT statements.* REPLACE (s.key AS subject, r.key AS relation, o.key AS object)
FROM statements
JOIN spelt_entities s ON s.name = subject JOIN spelt_relations r ON r.name = relation JOIN spelt_entities o ON o.name = object
WHERE r.key <> 'NA';

CREATE VIEW kb AS SELECT DISTINCT subject, relation, object FROM keyed_statements ORDER BY relation, subject, object;

CREATE VIEW kb_dates AS
SELECT subject, relation, object, valid_from, valid_to, file, row FROM keyed_statements WHERE coalesce(valid_from, valid_to) IS NOT NULL
ORDER BY ALL;

-- The gold, spelt as the result is.
CREATE OR REPLACE TABLE spelt_gold AS
SELECT DISTINCT s.key AS subject, r.key AS relation, o.key AS object
FROM gold
JOIN spelt_entities s ON s.name = subject JOIN spelt_relations r ON r.name = relation JOIN spelt_entities o ON o.name = object
ORDER BY ALL;

CREATE OR REPLACE VIEW gold AS FROM spelt_gold;

-- The KB by id, with negative ids for names that no mention has.
CREATE TABLE kb_names AS
SELECT coalesce(id, -row_number() OVER (ORDER BY key))::INTEGER AS id, key, coalesce(name, key) AS name
FROM (SELECT subject AS key FROM kb UNION SELECT object FROM kb) LEFT JOIN entities USING (key);

CREATE TABLE kb_facts AS
WITH kb_relations AS (
    SELECT coalesce(id, -row_number() OVER (ORDER BY key))::INTEGER AS id, key
    FROM (SELECT DISTINCT relation AS key FROM kb) LEFT JOIN relations USING (key)
)
SELECT DISTINCT s.id AS subject, r.id AS relation, o.id AS object
FROM kb JOIN kb_names s ON s.key = kb.subject JOIN kb_relations r ON r.key = kb.relation JOIN kb_names o ON o.key = kb.object
ORDER BY ALL;

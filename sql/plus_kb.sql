-- The KB by id, with negative ids for names that no mention has, and how many values each slot tends to hold.
CREATE VIEW IF NOT EXISTS kb AS SELECT '' AS subject, '' AS relation, '' AS object WHERE false;

CREATE TABLE kb_names AS
SELECT coalesce(id, -row_number() OVER (ORDER BY key))::INTEGER AS id, key, coalesce(name, key) AS name
FROM (SELECT subject AS key FROM kb UNION SELECT object FROM kb) LEFT JOIN entities USING (key);

CREATE TABLE kb_facts AS
WITH kb_relations AS (
    SELECT coalesce(id, -row_number() OVER (ORDER BY key))::INTEGER AS id, key
    FROM (SELECT DISTINCT relation AS key FROM kb) LEFT JOIN relations USING (key)
)
SELECT DISTINCT s.id AS subject, r.id AS relation, o.id AS object
FROM kb JOIN kb_names s ON s.key = kb.subject JOIN kb_relations r ON r.key = kb.relation JOIN kb_names o ON o.key = kb.object;

-- Relation i has the subject slot 2i and the object slot 2i + 1. `exclusive` is 1 where an entity has one value, and
-- nears 0 where it has many. Five imagined facts stand in for a KB that says little.
CREATE VIEW slot_limits AS
WITH counted AS (
    SELECT 2 * relation + side AS slot, count(DISTINCT [subject, object][side + 1]) AS entities, count(*) AS facts
    FROM kb_facts, range(2) sides(side)
    GROUP BY ALL
)
SELECT slot, is_unique,
    CASE WHEN is_unique THEN 1 ELSE (coalesce(entities, 0) + 1.5) / (coalesce(facts, 0) + 5) END AS exclusive
FROM (SELECT slot, slot IN (FROM unique_slots) AS is_unique FROM (SELECT 2 * id + side AS slot FROM relations, range(2) sides(side)))
LEFT JOIN counted USING (slot);

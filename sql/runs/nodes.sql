-- The entities of the facts, each with the name to show: its display name, if it has one.
CREATE VIEW nodes AS
SELECT name, coalesce(min(label), name) AS shown
FROM (SELECT subject AS name FROM facts UNION SELECT object FROM facts)
LEFT JOIN entities USING (name)
GROUP BY name
ORDER BY name;

CREATE VIEW neo4j_nodes AS SELECT name AS "id:ID", shown AS name, 'Entity' AS ":LABEL" FROM nodes;

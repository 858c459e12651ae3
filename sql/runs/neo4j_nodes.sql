-- Neo4j splits arrays and labels at semicolons, and has no way to escape one.
CREATE MACRO neo4j_array(items) AS nullif(array_to_string(list_transform(items, lambda item: replace(item, ';', ',')), ';'), '');

CREATE VIEW neo4j_nodes AS
SELECT name AS "id:ID", shown AS name, neo4j_array(['Entity', nullif(type, 'Entity')]) AS ":LABEL",
    neo4j_array(other_names) AS "other_names:string[]"
FROM nodes;

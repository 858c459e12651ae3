-- A table of `triples` as the mentions that names/graph.sql reads.
CREATE VIEW mentions AS SELECT *, 0 AS file, 0 AS mention, 1.0::DOUBLE AS score, 1 AS rows FROM triples;
CREATE TABLE entities AS
SELECT row_number() OVER (ORDER BY key) AS id, key, key AS name, NULL AS label
FROM (SELECT subject AS key FROM triples UNION SELECT object FROM triples);
CREATE VIEW file_relations AS SELECT DISTINCT relation FROM triples;
CREATE VIEW relations AS SELECT row_number() OVER (ORDER BY relation) AS id, relation AS key, relation AS name FROM file_relations;

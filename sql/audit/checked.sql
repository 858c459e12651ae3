-- The graph's names and facts by id, and its dates.
CREATE TABLE entities AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, key AS name, label
FROM (SELECT subject AS key FROM kb UNION SELECT object FROM kb)
LEFT JOIN (SELECT subject AS key, min(object) AS label FROM statements WHERE relation IS NULL GROUP BY ALL) USING (key)
ORDER BY id;

CREATE TABLE relations AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, key AS name FROM (SELECT DISTINCT relation AS key FROM kb) ORDER BY id;

CREATE MACRO by_id(facts) AS TABLE
SELECT t.* REPLACE (s.id AS subject, r.id AS relation, o.id AS object)
FROM query_table(facts) t JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object;

CREATE TABLE checked AS
SELECT (row_number() OVER (ORDER BY subject, relation, object) - 1)::INTEGER AS id, *, id::BIGINT + 1 AS row, false AS overrules
FROM by_id(kb)
ORDER BY id;

CREATE VIEW dated AS SELECT id, file, d.row, valid_from, valid_to FROM by_id(kb_dates) d JOIN checked USING (subject, relation, object);

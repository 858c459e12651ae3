-- The distinct triples to check, in the order of their rows, with the tables of names that a run would have.
CREATE VIEW given AS
SELECT keyed_rows.* REPLACE (coalesce(s.kept, subject) AS subject, coalesce(o.kept, object) AS object)
FROM keyed_rows LEFT JOIN same_entities s ON s.key = subject LEFT JOIN same_entities o ON o.key = object;

CREATE VIEW given_triples AS SELECT row, subject, relation, object, subject_type, object_type FROM given;

CREATE TABLE entities AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, key AS name
FROM (SELECT subject AS key FROM given UNION SELECT object FROM given);

CREATE TABLE relations AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, key AS name FROM (SELECT DISTINCT relation AS key FROM given);

CREATE TABLE numbered_rows AS
SELECT given.* REPLACE (s.id AS subject, r.id AS relation, o.id AS object)
FROM given JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object;

CREATE TABLE checked AS
SELECT (row_number() OVER (ORDER BY min(row)) - 1)::INTEGER AS id, subject, relation, object, min(row) AS row,
    bool_or(coalesce(try_cast(overrules AS BOOLEAN), false)) AS overrules
FROM numbered_rows
GROUP BY subject, relation, object;

CREATE VIEW dated AS
SELECT id, file, numbered_rows.row & 4294967295 AS row, valid_from, valid_to
FROM numbered_rows JOIN checked USING (subject, relation, object)
WHERE coalesce(valid_from, valid_to) IS NOT NULL;

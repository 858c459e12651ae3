-- Ids for the names of all files, and the mentions that repeat another in one sentence of one source and document.
-- `key` is a name as the ingested tables spell it, and `name` as the result does.
CREATE TABLE entities AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, key AS name
FROM (
    SELECT subject AS key FROM mentions UNION SELECT object FROM mentions
    UNION SELECT unnest([subject, object]) FROM labels
)
ORDER BY id;

CREATE TABLE relations AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, key AS name
FROM (SELECT relation AS key FROM file_relations UNION SELECT relation FROM labels)
ORDER BY id;

CREATE TABLE repeats AS
SELECT file, mention
FROM mentions
WHERE place IS NOT NULL
QUALIFY row_number() OVER (
    PARTITION BY place, subject, relation, object ORDER BY score DESC, entropy, na, file, mention
) > 1
ORDER BY ALL;

CREATE VIEW files AS SELECT unnest(getvariable('numbers'))::BIGINT AS file, unnest(getvariable('file_names')) AS name;

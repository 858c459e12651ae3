-- OpenKE's triples by name. Their order is head, tail, relation, and the first line of each file may be a count.
CREATE OR REPLACE MACRO id_index(lines) AS TABLE
SELECT part.name, part.id::BIGINT AS id
FROM (SELECT regexp_extract(trim(line), '^(.*\S)\s+(\d{1,18})$', ['name', 'id']) AS part FROM query_table(lines))
WHERE part.id <> '';

CREATE OR REPLACE TABLE numbered AS
SELECT rowid + 1 AS row, line, string_split(trim(regexp_replace(line, '\s{2,}|\t', ' ', 'g')), ' ') AS ids
FROM id_lines
WHERE ids <> [''] AND (rowid > 0 OR len(ids) > 1);

CREATE OR REPLACE TABLE openke_triples AS
SELECT row, s.name AS subject, r.name AS relation, o.name AS object,
    CASE WHEN len(ids) <> 3 OR s.name IS NULL OR r.name IS NULL OR o.name IS NULL THEN
        format('"{}" is not a head and a tail from entity2id.txt, then an id from relation2id.txt. Correct it.', line)
    END AS fault
FROM numbered
LEFT JOIN id_index('entity_lines') s ON s.id = try_cast(ids[1] AS BIGINT)
LEFT JOIN id_index('entity_lines') o ON o.id = try_cast(ids[2] AS BIGINT)
LEFT JOIN id_index('relation_lines') r ON r.id = try_cast(ids[3] AS BIGINT);

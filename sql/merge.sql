-- Ids for the names of all files, and the mentions that repeat another in one sentence of one source and document.
-- `key` is a name as the ingested tables spell it, and `name` as the result does: in its commonest spelling.
CREATE TABLE IF NOT EXISTS spellings (kind VARCHAR, key VARCHAR, spelling VARCHAR, rows BIGINT);
CREATE TABLE commonest AS
SELECT kind, key, arg_min(spelling, (-rows, spelling)) AS spelling
FROM (SELECT kind, key, spelling, sum(rows) AS rows FROM spellings GROUP BY ALL)
GROUP BY ALL;

CREATE TABLE entities AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, coalesce(spelt.spelling, key) AS name, shown.spelling AS label
FROM (
    SELECT DISTINCT subject AS key FROM mentions UNION SELECT DISTINCT object FROM mentions
    UNION SELECT unnest([subject, object]) FROM labels
)
LEFT JOIN (FROM commonest WHERE kind = 'entity') spelt USING (key)
LEFT JOIN (FROM commonest WHERE kind = 'label') shown USING (key)
ORDER BY id;

CREATE TABLE relations AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, coalesce(spelling, key) AS name
FROM (SELECT relation AS key FROM file_relations UNION SELECT relation FROM labels)
LEFT JOIN (FROM commonest WHERE kind = 'relation') USING (key)
ORDER BY id;

CREATE TABLE alike AS
FROM mentions WHERE place IS NOT NULL QUALIFY count(*) OVER (PARTITION BY place, subject, relation, object) > 1;

-- The surest one stays. Among equals their content decides, so that the order of the rows does not.
CREATE TABLE repeated AS
SELECT file, mention, rows
FROM alike JOIN (
    SELECT file, mention, bit_xor(hash(*COLUMNS(* EXCLUDE (file, row, mention)))) AS content
    FROM scores SEMI JOIN alike USING (file, mention)
    GROUP BY file, mention
) USING (file, mention)
QUALIFY row_number() OVER (
    PARTITION BY place, subject, relation, object ORDER BY score DESC, entropy, na, content, file, mention
) > 1;
CREATE VIEW repeats AS SELECT file, mention FROM repeated ORDER BY ALL;

CREATE VIEW files AS SELECT unnest(getvariable('numbers'))::BIGINT AS file, unnest(getvariable('file_names')) AS name;

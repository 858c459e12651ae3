-- Ids for the names of all files.
-- `key` is a name as the ingested tables spell it, and `name` as the result does: in its commonest spelling.
CREATE TABLE usual_spellings AS
SELECT kind, key, arg_min(spelling, (-rows, spelling)) AS spelling
FROM (SELECT kind, key, spelling, sum(rows) AS rows FROM spellings GROUP BY ALL)
GROUP BY ALL;

CREATE TABLE entities AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, coalesce(spelt.spelling, key) AS name, shown.spelling AS label
FROM (
    SELECT DISTINCT subject AS key FROM mentions UNION SELECT DISTINCT object FROM mentions
    UNION SELECT unnest([subject, object]) FROM labels
)
LEFT JOIN (FROM usual_spellings WHERE kind = 'entity') spelt USING (key)
LEFT JOIN (FROM usual_spellings WHERE kind = 'label') shown USING (key)
ORDER BY id;

CREATE TABLE relations AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS id, key, coalesce(spelling, key) AS name
FROM (SELECT relation AS key FROM file_relations UNION SELECT relation FROM labels)
LEFT JOIN (FROM usual_spellings WHERE kind = 'relation') USING (key)
ORDER BY id;


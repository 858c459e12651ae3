-- How often each key is spelt each way, where keys are folded, and how often it has each display name.
CREATE OR REPLACE VIEW spellings AS
SELECT kind, CASE WHEN $normalized THEN folded(name) ELSE name END AS key, spelling, sum(rows)::BIGINT AS rows
FROM (
    SELECT unnest(['entity', 'label']) AS kind, name, unnest([name, label]) AS spelling, rows
    FROM (
        SELECT name, label, count(*) AS rows
        FROM (SELECT subject, subject_name FROM aliased_rows UNION ALL SELECT object, object_name FROM aliased_rows) t(name, label)
        GROUP BY ALL
    )
    UNION ALL SELECT 'relation', relation, relation, count(*) FROM aliased_rows WHERE $normalized GROUP BY relation
)
WHERE spelling IS NOT NULL AND (kind = 'label' OR $normalized)
GROUP BY ALL;

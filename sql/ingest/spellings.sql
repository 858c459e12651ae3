-- How often each key is spelt each way, where keys are folded, and how often it has each display name.
CREATE OR REPLACE VIEW spellings AS
SELECT kind, CASE WHEN $normalized THEN folded(name) ELSE name END AS key, spelling, sum(rows)::BIGINT AS rows
FROM (
    SELECT unnest(['entity', 'entity', 'relation', 'label', 'label']) AS kind,
        unnest([subject, object, relation, subject, object]) AS name,
        unnest([subject, object, relation, subject_name, object_name]) AS spelling,
        rows
    FROM (SELECT subject, relation, object, subject_name, object_name, count(*) AS rows FROM aliased_rows GROUP BY ALL)
)
WHERE spelling IS NOT NULL AND (kind = 'label' OR $normalized)
GROUP BY ALL;

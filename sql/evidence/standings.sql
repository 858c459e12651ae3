-- Each triple's status once the screen and the KB have had their say.
CREATE VIEW standings AS
WITH origins AS (
    SELECT id, count(DISTINCT coalesce(source, file::VARCHAR)) AS sources FROM attestations WHERE $min_sources > 1 GROUP BY id
)
SELECT
    id, subject, relation, object, mentions, redundancy_score, correct,
    CASE
        WHEN status IN ('pinned', 'vetoed') THEN status
        WHEN id NOT IN (SELECT id FROM listed) THEN 'unlisted'
        WHEN correct THEN status
        WHEN reason IS NOT NULL THEN reason
        WHEN sources < $min_sources THEN 'few-sources'
        WHEN id IN (SELECT id FROM kb_conflicts) THEN 'contradicts-kb'
        ELSE status
    END AS status,
    -- Whether it would be weighed, were it not for a label or the KB.
    mentions > 0 AND id IN (SELECT id FROM listed) AND reason IS NULL AND coalesce(sources >= $min_sources, true) AS eligible,
    note
FROM triples LEFT JOIN origins USING (id) LEFT JOIN screened USING (id)
ORDER BY id;

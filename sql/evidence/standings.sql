-- Each triple's status once the screen and pooling have had their say.
CREATE VIEW standings AS
WITH origins AS (
    SELECT id, count(DISTINCT origin) AS sources FROM pooled_attestations WHERE $min_sources > 1 GROUP BY id
), respellings AS (
    SELECT pooled_into AS id, string_agg(name, ' | ' ORDER BY name) AS spellings, sum(mentions) AS more
    FROM pooled JOIN triples t USING (id) JOIN entities e ON e.id = t.object
    GROUP BY ALL
)
SELECT
    id, subject, relation, object, (mentions + coalesce(more, 0))::INTEGER AS mentions, redundancy_score,
    CASE
        WHEN status IN ('pinned', 'vetoed') THEN status
        WHEN id NOT IN (SELECT id FROM listed) THEN 'unlisted'
        WHEN reason IS NOT NULL THEN reason
        WHEN pooled_into IS NOT NULL THEN 'pooled'
        WHEN sources < $min_sources THEN 'few-sources'
        ELSE status
    END AS status,
    -- Whether it would be weighed, were it not for a label.
    triples.mentions > 0 AND id IN (SELECT id FROM listed) AND reason IS NULL AND pooled_into IS NULL
        AND coalesce(sources >= $min_sources, true) AS eligible,
    pooled_into AS beaten_by, spellings, note
FROM triples
LEFT JOIN origins USING (id)
LEFT JOIN screened USING (id)
LEFT JOIN pooled USING (id)
LEFT JOIN respellings USING (id)
ORDER BY id;

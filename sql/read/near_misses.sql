-- The triples of `sought` that are not in `stated`, but would be if case, underscores and spacing were folded.
CREATE OR REPLACE MACRO loosely(name) AS folded(if(strlen(name) = length(name), name, regexp_replace(name, '\p{Cf}', '', 'g')));

CREATE OR REPLACE TABLE near_misses AS
WITH missed AS MATERIALIZED (
    SELECT *, (loosely(subject), loosely(relation), loosely(object)) AS loose
    FROM (SELECT DISTINCT subject, relation, object FROM sought) ANTI JOIN stated USING (subject, relation, object)
), others AS (
    SELECT *, (loosely(subject), loosely(relation), loosely(object)) AS loose
    FROM (SELECT DISTINCT subject, relation, object FROM stated WHERE EXISTS (FROM missed))
    ANTI JOIN sought USING (subject, relation, object)
)
SELECT [missed.subject, missed.relation, missed.object] AS theirs, min([others.subject, others.relation, others.object]) AS ours
FROM missed JOIN others USING (loose)
GROUP BY ALL
ORDER BY ALL;

-- The paper's Table 2: how many pairs, subjects and objects there are, and how many are mentioned 3 and 5 times or more.
CREATE TABLE pairs AS
SELECT hash(subject) AS subject, hash(object) AS object, count(*)::INTEGER AS mentions
FROM mentions ANTI JOIN repeats USING (file, mention)
GROUP BY 1, 2;

CREATE VIEW corpus AS
SELECT what, count(*) AS total, count_if(mentions >= 3) AS three, count_if(mentions >= 5) AS five
FROM (
    SELECT 'entity pairs' AS what, mentions FROM pairs
    UNION ALL SELECT 'subjects', sum(mentions) FROM pairs GROUP BY subject
    UNION ALL SELECT 'objects', sum(mentions) FROM pairs GROUP BY object
)
GROUP BY what
ORDER BY list_position(['entity pairs', 'subjects', 'objects'], what);

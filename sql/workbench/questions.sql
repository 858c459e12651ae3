-- What a reviewer is asked. The facts that teach most are no fair sample, so every other question is drawn by lot.
CREATE TABLE drawn AS
SELECT n, subject, relation, object, row_number() OVER (ORDER BY lot, n) AS place
FROM (
    SELECT n, subject, relation, object, tie_break(object, relation, subject) AS lot
    FROM entries WHERE n % 3 = 0 AND stage IS DISTINCT FROM 'pinned'
    ORDER BY lot, n LIMIT $most
);

CREATE TABLE fact_questions AS
SELECT n, subject, relation, object
FROM (SELECT n, min(turn) AS turn FROM (SELECT n, 2 * place + 1 AS turn FROM drawn UNION ALL SELECT n, 2 * place FROM telling) GROUP BY n)
JOIN entries USING (n)
ORDER BY turn;

-- The likeliest of the merges that were not made and the least sure of those that were, in turn. A verdict holds everywhere.
CREATE TABLE name_questions AS
SELECT * EXCLUDE (plain_name, local) FROM pairs_of_names
WHERE NOT local AND confidence < 1
ORDER BY row_number() OVER (PARTITION BY merged ORDER BY if(merged, confidence, -confidence), name, other), merged
LIMIT $most;

CREATE TABLE kb_questions AS
SELECT n, subject, relation, object, kb_subject, kb_relation, kb_object
FROM (SELECT *, rowid AS place FROM all_corrections) JOIN entries USING (subject, relation, object)
WHERE stage IS DISTINCT FROM 'pinned'
ORDER BY place
LIMIT $most;

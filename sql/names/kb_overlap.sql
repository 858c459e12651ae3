-- How many of the mentions' entities the KB has, as they are spelt and if they were folded, with examples of each side.
CREATE OR REPLACE VIEW kb_overlap AS
WITH known AS MATERIALIZED (SELECT subject AS key FROM kb UNION SELECT object FROM kb),
ours AS (
    SELECT name, key IN (FROM known) AS shared, folded(key) IN (SELECT folded(key) FROM known) AS shared_if_folded
    FROM entities
)
SELECT count(*), count(*) FILTER (shared), count(*) FILTER (shared_if_folded),
    arg_min(name, md5(name), 3) FILTER (NOT shared), (SELECT arg_min(key, md5(key), 3) FROM known)
FROM ours;

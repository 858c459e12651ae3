-- The names that became others, the least sure first. A merge made in many documents counts once.
CREATE VIEW merges AS
SELECT kind, name[:200] AS name, merged_into[:200] AS merged_into, round(min(confidence), 2) AS confidence,
    arg_min(reason, (confidence, reason))[:200] AS reason, count(*) OVER () AS total
FROM names
GROUP BY kind, names.name, names.merged_into
ORDER BY 4, 2, 3
LIMIT $most;

-- The rows that the report has room for: the best facts, and the rejections with the most evidence.
CREATE TABLE shown AS
FROM (FROM facts LIMIT getvariable('most'))
UNION ALL BY NAME
FROM (FROM rejected ORDER BY redundancy_score DESC, mentions DESC, weight DESC, subject, relation, object LIMIT getvariable('most'));

CREATE VIEW picked AS SELECT rowid AS n, * FROM shown;

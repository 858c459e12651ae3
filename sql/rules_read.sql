-- The rows of constraints files, with every column and their kinds in the proper letter case.
CREATE VIEW IF NOT EXISTS rule_rows AS SELECT 0::BIGINT AS row WHERE false;

-- A count has no decimals, so a point or a comma before three digits groups thousands.
CREATE MACRO as_count(cell) AS try_cast(CASE
    WHEN regexp_full_match(cell, '\d+(\.0)?') THEN cell
    WHEN regexp_full_match(cell, '\d+([.,\pZ]\d{3})+') THEN regexp_replace(cell, '\D', '', 'g')
END AS BIGINT);

CREATE VIEW rules_read AS
SELECT *, CASE
    WHEN kind IN ('S-S', 'O-O', 'S-O') THEN kind
    WHEN lower(kind) IN ('s-s', 'o-o', 's-o') THEN upper(kind)
    WHEN lower(kind) IN ('s-unique', 'o-unique', 's-type', 'o-type') THEN upper(kind[1]) || lower(kind[2:])
END AS proper
FROM (
    FROM rule_rows UNION ALL BY NAME
    SELECT '' AS kind, '' AS relation, '' AS other, '' AS action, '' AS origin, '' AS support, '' AS strength, '' AS file
    WHERE false
);

-- The rows of constraints files, with every column and their kinds in the proper letter case.
-- A count has no decimals, so a point or a comma before three digits groups thousands.
CREATE MACRO as_count(cell) AS try_cast(CASE
    WHEN regexp_full_match(cell, '\d+(\.0)?') THEN cell
    WHEN regexp_full_match(cell, '\d+([.,\pZ]\d{3})+') THEN regexp_replace(cell, '\D', '', 'g')
END AS BIGINT);

CREATE VIEW rules_read AS
SELECT *, CASE
    WHEN kind IN ('S-S', 'O-O', 'S-O') THEN kind
    WHEN lower(kind) IN ('s-s', 'o-o', 's-o', 's=s', 'o=o', 's=o') THEN upper(kind)
    WHEN lower(kind) IN ('s-unique', 'o-unique', 's-type', 'o-type') THEN upper(kind[1]) || lower(kind[2:])
END AS proper
FROM rule_rows;

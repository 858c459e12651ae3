-- Every rule of the run, less those that an `allow` row lifts. The `allow` rows stay, so that the file can be given back.
CREATE VIEW IF NOT EXISTS rules AS
SELECT '' AS kind, '' AS relation, '' AS other, '' AS action, '' AS origin, 0::BIGINT AS support, 0::DOUBLE AS strength
WHERE false;

CREATE TABLE allowed AS
SELECT kind, relation, other FROM rules WHERE action = 'allow'
UNION SELECT kind, other, relation FROM rules WHERE action = 'allow' AND kind IN ('S-S', 'O-O');

CREATE VIEW constraints AS
FROM rules r
WHERE action = 'allow' OR NOT EXISTS (
    FROM allowed a WHERE (a.kind, a.relation) = (r.kind, r.relation) AND a.other IS NOT DISTINCT FROM r.other
);

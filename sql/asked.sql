-- The rows of `picked`, with the keys of their names, their candidates' ids and terms, and the columns that not every run has.
CREATE TABLE asked AS
SELECT picked.* EXCLUDE (overrules), s.key AS subject_key, r.key AS relation_key, o.key AS object_key,
    c.id, c.status, c.terms, c.overrules,
    if("constraint" IS NULL, NULL, rule_of("constraint", constraint_relation, constraint_other)) AS rule
FROM (
    FROM picked UNION ALL BY NAME
    SELECT '' AS subject_type, '' AS object_type, '' AS note, false AS implied, 0::DOUBLE AS log_odds WHERE false
) picked
JOIN entities s ON s.name = picked.subject JOIN relations r ON r.name = picked.relation JOIN entities o ON o.name = picked.object
LEFT JOIN candidates c ON c.subject = s.id AND c.relation = r.id AND c.object = o.id;

CREATE VIEW terms AS SELECT n, unnest(terms) FROM asked WHERE terms IS NOT NULL;

-- The rejected triples that the gold has. Labelled pairs are left out.
CREATE TABLE true_losses AS
SELECT relation, if("constraint" IS NULL, NULL, rule_of("constraint", constraint_relation, constraint_other)) AS rule
FROM rejected SEMI JOIN (
    SELECT s.name AS subject, r.name AS relation, o.name AS object
    FROM (FROM gold ANTI JOIN (SELECT subject, object FROM labels UNION SELECT object, subject FROM labels) USING (subject, object))
    JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object
) USING (subject, relation, object);

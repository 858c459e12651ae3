-- The three sources of rules, each empty unless the run has it: users' files, schemas and the KB.
CREATE VIEW declared AS
SELECT proper AS kind, relation, CASE WHEN NOT ends_with(proper, 'unique') THEN from_text(other) END AS other,
    coalesce(lower(action), 'forbid') AS action, coalesce(replace(lower(origin), 'learned', 'learnt'), 'declared') AS origin,
    as_count(support) AS support, strength::DOUBLE AS strength, file, row
FROM rules_read;

CREATE VIEW respelt AS FROM declared;
CREATE VIEW derived AS SELECT '' AS kind WHERE false;
CREATE VIEW IF NOT EXISTS learnt AS SELECT '' AS kind WHERE false;

CREATE TABLE declared_relations AS
SELECT relation AS name FROM rules_read GROUP BY ALL
UNION SELECT from_text(other) FROM (SELECT DISTINCT other FROM rules_read WHERE proper IN ('S-S', 'O-O', 'S-O'));

-- The rules of users' files, and a table for those that follow from their schemas.
CREATE VIEW declared AS
SELECT proper AS kind, relation, CASE WHEN NOT ends_with(proper, 'unique') THEN from_text(other) END AS other,
    coalesce(lower(action), 'forbid') AS action, coalesce(replace(lower(origin), 'learned', 'learnt'), 'declared') AS origin,
    as_count(support) AS support, strength::DOUBLE AS strength, file, row
FROM rules_read;

CREATE VIEW respelt AS FROM declared;
CREATE TABLE derived (kind VARCHAR, relation VARCHAR, other VARCHAR, action VARCHAR, origin VARCHAR);

CREATE TABLE declared_relations AS
SELECT relation AS name FROM rules_read GROUP BY ALL
UNION SELECT from_text(other) FROM (SELECT DISTINCT other FROM rules_read WHERE length(proper) = 3);

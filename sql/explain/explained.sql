-- The rows of `picked`, with the keys of their names, their candidates' ids and terms, and the columns that not every run has.
ALTER TABLE picked ADD COLUMN IF NOT EXISTS subject_type VARCHAR;
ALTER TABLE picked ADD COLUMN IF NOT EXISTS object_type VARCHAR;
ALTER TABLE picked ADD COLUMN IF NOT EXISTS note VARCHAR;
ALTER TABLE picked ADD COLUMN IF NOT EXISTS implied BOOLEAN;
ALTER TABLE picked ADD COLUMN IF NOT EXISTS log_odds DOUBLE;

CREATE TABLE numbered_picks AS
SELECT picked.* RENAME (overrules AS overruling), s.key AS subject_key, r.key AS relation_key, o.key AS object_key,
    s.id AS subject_id, r.id AS relation_id, o.id AS object_id,
    if("constraint" IS NULL, NULL, rule_of("constraint", constraint_relation, constraint_other)) AS rule
FROM picked
JOIN entities s ON s.name = picked.subject JOIN relations r ON r.name = picked.relation JOIN entities o ON o.name = picked.object;

-- A statement of its own, so that the planner knows how few the picks are.
CREATE TABLE explained AS
SELECT p.* EXCLUDE (subject_id, relation_id, object_id), c.id, c.status, c.terms, c.overrules
FROM numbered_picks p LEFT JOIN candidates c ON c.subject = subject_id AND c.relation = relation_id AND c.object = object_id;

CREATE VIEW term_values AS SELECT n, unnest(terms) FROM explained WHERE terms IS NOT NULL;

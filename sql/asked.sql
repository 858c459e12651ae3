-- The rows of `picked`, numbered, with the keys and ids of their names and the terms of their weight.
CREATE TABLE keyed_picks AS
SELECT picked.*, s.key AS subject_key, r.key AS relation_key, o.key AS object_key,
    s.id AS subject_id, r.id AS relation_id, o.id AS object_id
FROM picked JOIN entities s ON s.name = subject JOIN relations r ON r.name = relation JOIN entities o ON o.name = object;

CREATE TABLE asked AS
SELECT keyed_picks.*, c.id, c.terms
FROM keyed_picks LEFT JOIN candidates c ON (c.subject, c.relation, c.object) = (subject_id, relation_id, object_id)
ORDER BY n;

-- The labels by id. One of a triple that the graph lacks still teaches.
CREATE TABLE labelled AS
SELECT s.id AS subject, r.id AS relation, o.id AS object, correct
FROM labels JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object;

CREATE TABLE marks AS SELECT id, correct FROM labelled JOIN checked USING (subject, relation, object);

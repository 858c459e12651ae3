-- The candidates in `picks`, by name.
CREATE VIEW cited AS
SELECT place, s.name AS subject, r.name AS relation, o.name AS object, s.label AS subject_name, o.label AS object_name
FROM picks JOIN candidates USING (id)
JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object;

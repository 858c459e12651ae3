-- What a run of the plain baseline in `weights` would keep, and in which order.
CREATE OR REPLACE VIEW baseline_facts AS
SELECT s.name AS subject, r.name AS relation, o.name AS object, -round(weight, 6) AS rank, false AS doubtful
FROM weights SEMI JOIN shortlisted USING (id) JOIN triples t USING (id)
JOIN entities s ON s.id = t.subject JOIN relations r ON r.id = t.relation JOIN entities o ON o.id = t.object;

-- The candidates, each with its chance on its own mentions alone.
CREATE VIEW beliefs AS
SELECT id, subject, relation, object, round(1 / (1 + exp(-log_odds)), 9) + 1e-9 AS belief, kb_facts.subject IS NOT NULL AS in_kb
FROM standings JOIN own_odds USING (id) LEFT JOIN kb_facts USING (subject, relation, object)
WHERE eligible
ORDER BY id;

-- Mark the triples that are in the gold.
ALTER TABLE short_rows ADD COLUMN in_gold BOOLEAN;

UPDATE short_rows SET in_gold = n IN (
    SELECT n FROM short_rows SEMI JOIN (
        SELECT s.name AS subject, r.name AS relation, o.name AS object
        FROM gold JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object
    ) USING (subject, relation, object)
);

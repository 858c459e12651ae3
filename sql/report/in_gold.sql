-- Mark the decisions whose triple is in the gold.
ALTER TABLE decisions ADD COLUMN in_gold BOOLEAN;

UPDATE decisions SET in_gold = n IN (
    SELECT n FROM explained SEMI JOIN gold g ON g.subject = subject_key AND g.relation = relation_key AND g.object = object_key
);

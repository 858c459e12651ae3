-- The names that a KB uses, with their labels. A statement with no relation gives a label, and one with no subject
-- names a relation whose facts were passed over.
CREATE VIEW kb_labels AS SELECT subject AS name, object AS label FROM statements WHERE relation IS NULL;

CREATE VIEW kb_relations AS
FROM (SELECT DISTINCT relation AS name FROM statements WHERE relation IS NOT NULL) LEFT JOIN kb_labels USING (name);

CREATE VIEW kb_entities AS
WITH facts AS (FROM statements WHERE relation IS NOT NULL AND subject IS NOT NULL)
FROM (SELECT subject AS name FROM facts UNION SELECT object FROM facts) LEFT JOIN kb_labels USING (name);

-- The names that gold in RDF uses, with their labels.
CREATE OR REPLACE VIEW synonyms AS SELECT name, other, is_entity FROM gold_names WHERE other IS NOT NULL;

CREATE OR REPLACE VIEW gold_entities AS
SELECT name, label FROM (SELECT DISTINCT unnest([subject, object]) AS name FROM gold) LEFT JOIN gold_names USING (name);

CREATE OR REPLACE VIEW gold_relations AS
SELECT name, label FROM (SELECT DISTINCT relation AS name FROM gold) LEFT JOIN gold_names USING (name);

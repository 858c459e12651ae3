-- A schema's types by the names that people use: the end of an IRI, or its label where that is an id such as Q5.
CREATE OR REPLACE MACRO plain_name(name, label) AS
    CASE WHEN regexp_full_match(short_name(name), '[A-Z]+_?\d+') THEN coalesce(label, short_name(name))
    ELSE short_name(name) END;

CREATE TABLE schema_types AS SELECT cells[1] AS name, plain_name(cells[1], cells[2]) AS plain FROM json_rows($types);

CREATE VIEW schema_names AS
SELECT 'type' AS kind, plain AS name FROM schema_types
UNION SELECT 'relation', key FROM spelt_relations WHERE name IN (SELECT cells[1] FROM named_relations)
ORDER BY ALL;

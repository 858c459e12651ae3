-- Each phrase that clustering put under another, as a table of aliases.
CREATE VIEW relation_groups AS
SELECT cells[1] AS alias, cells[2] AS name FROM json_rows($rows) WHERE cells[1] <> cells[2] ORDER BY name, alias;

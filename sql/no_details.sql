-- A run whose mentions give no periods or no entity types has empty tables of them.
CREATE VIEW IF NOT EXISTS periods AS SELECT 0 AS id, '' AS valid_from, '' AS valid_to, 0 AS start, 0 AS stop WHERE false;
CREATE VIEW IF NOT EXISTS tags AS SELECT 0 AS id, 0 AS entity, '' AS type, 0 AS relation, 0::DOUBLE AS confidence WHERE false;
CREATE VIEW IF NOT EXISTS types AS SELECT 0 AS id, '' AS name WHERE false;

-- The three sources of rules, each empty unless the run has it: users' files, schemas and the KB.
CREATE VIEW IF NOT EXISTS declared AS
SELECT '' AS kind, '' AS relation, '' AS other, '' AS action, '' AS origin, 0::BIGINT AS support, 0::DOUBLE AS strength,
    0::BIGINT AS row, '' AS file
WHERE false;

CREATE VIEW respelt AS FROM declared;
CREATE VIEW derived AS FROM declared WHERE false;
CREATE VIEW IF NOT EXISTS learnt AS FROM declared WHERE false;

CREATE VIEW relations_declared AS
SELECT relation AS name FROM declared GROUP BY ALL
UNION SELECT other FROM declared WHERE NOT ends_with(kind, 'type') AND other IS NOT NULL GROUP BY ALL;

-- Add the rows of `raw` to the aliases of one kind. Chains are followed to their end.
CREATE TABLE IF NOT EXISTS aliases (kind VARCHAR, alias VARCHAR, name VARCHAR);
CREATE OR REPLACE MACRO key_of(name) AS CASE WHEN $normalize THEN folded(name) ELSE name END;

CREATE OR REPLACE TABLE links AS
SELECT row, alias AS spelt, key_of(alias) AS alias, name, key_of(name) AS target FROM raw;

-- Each round doubles the steps taken, so what still moves after 30 is in a circle.
CREATE OR REPLACE TABLE ends AS
WITH RECURSIVE reached(alias, name, target, round) USING KEY (alias) AS (
    SELECT alias, min(name), min(target), 0 FROM links WHERE alias <> target GROUP BY alias
    UNION
    SELECT near.alias, far.name, far.target, near.round + 1
    FROM reached near JOIN recurring.reached far ON far.alias = near.target
    WHERE near.round < 30
)
FROM reached;

INSERT INTO aliases
SELECT $kind, alias, name FROM ends
UNION ALL
-- An alias that differs from its name only in what is folded chooses the spelling shown.
SELECT $kind, alias, min(name) FROM links ANTI JOIN ends USING (alias) WHERE spelt <> name GROUP BY alias;

CREATE OR REPLACE VIEW alias_faults AS
SELECT row, 'the alias or the name is empty. Fill it in or delete the row.' FROM links WHERE alias IS NULL OR name IS NULL
UNION ALL
SELECT max(links.row), format(
    '"{}" stands for "{}" here and for "{}" in row {}. Keep one of the two.',
    arg_max(spelt, links.row), arg_max(links.name, links.row), arg_min(links.name, links.row), min(links.row)
)
FROM links LEFT JOIN ends ON ends.alias = links.target
WHERE links.alias <> links.target
GROUP BY links.alias
HAVING count(DISTINCT coalesce(ends.target, links.target)) > 1
UNION ALL
SELECT row, format('"{}" leads into a circle of aliases. Choose one name for them all.', spelt)
FROM links SEMI JOIN (FROM ends WHERE round = 30) USING (alias);

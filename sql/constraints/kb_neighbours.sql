-- The relations that no mention has, but that the KB gives the mentions' entities. A schema's constraints on them count too.
CREATE VIEW kb_neighbours AS
SELECT relation
FROM kb
WHERE relation NOT IN (SELECT key FROM relations) AND (subject IN (SELECT key FROM entities) OR object IN (SELECT key FROM entities))
GROUP BY relation
ORDER BY count(*) DESC, relation
LIMIT $most;

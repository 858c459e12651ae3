-- The values of each unique slot that share a word or number with a rival, and so may be spellings of one thing.
-- The spelling to keep comes first: the pinned one, the KB's, the one most mentioned, the longest.
CREATE VIEW contested_values AS
WITH contested AS MATERIALIZED (
    SELECT t.id, subject, relation, object, mentions, status
    FROM (FROM listed ANTI JOIN screened USING (id) ANTI JOIN periods USING (id)) t
    WHERE $pooling AND status <> 'vetoed' AND 2 * relation IN (FROM unique_slots)
    QUALIFY count(*) OVER (PARTITION BY subject, relation) > 1
), value_words AS (
    SELECT id AS object, unnest(list_distinct(string_split(words(name), ' '))) AS word
    FROM entities
    WHERE id IN (SELECT object FROM contested)
), alike AS (
    SELECT id FROM contested JOIN value_words USING (object) QUALIFY count(*) OVER (PARTITION BY subject, relation, word) > 1
), spread AS (
    SELECT object, count(DISTINCT subject) AS subjects FROM listed WHERE object IN (SELECT object FROM contested) GROUP BY object
), ordered AS (
    SELECT c.id, subject, relation, name,
        -- A name that the KB or many subjects have is a thing of its own: Canada is not short for Air Canada.
        (known.id IS NOT NULL OR subjects > 3) AND NOT regexp_matches(name, '\d') AS established,
        (status <> 'pinned', known.id IS NULL, -mentions, -length(name), c.id) AS place
    FROM (FROM contested SEMI JOIN alike USING (id)) c JOIN spread USING (object) JOIN entities e ON e.id = object
    LEFT JOIN (SELECT id FROM kb_names) known ON known.id = object
)
SELECT list(id ORDER BY place), list(name ORDER BY place), list(established ORDER BY place)
FROM ordered
GROUP BY subject, relation;

-- What the KB says of the entities that the mentions have, or that share a telling word with one of theirs.
CREATE MACRO name_words(name) AS string_split_regex(lower(strip_accents(name)), '[^\pL\pM\pN]+');

CREATE TABLE near_entities AS
WITH ours AS (SELECT DISTINCT unnest(name_words(name)) AS word FROM entities),
theirs AS (SELECT key, unnest(name_words(name)) AS word FROM their_entities WHERE NOT is_opaque(name))
SELECT key FROM (FROM theirs SEMI JOIN ours USING (word) QUALIFY count(*) OVER (PARTITION BY word) <= 200)
UNION SELECT key FROM their_entities WHERE met
UNION SELECT key FROM their_entities WHERE regexp_replace(name, '\P{Lu}', '', 'g') IN (SELECT name FROM entities WHERE length(name) > 2)
-- A name of one word shares none with its misspelling, but mostly its first letters.
UNION SELECT key FROM their_entities WHERE NOT contains(name, ' ') AND lower(name[:5]) IN (SELECT word[:5] FROM ours) AND NOT is_opaque(name);

CREATE TABLE known_facts AS
SELECT DISTINCT s.key AS subject, r.key AS relation, o.key AS object
FROM statements
JOIN their_entities s ON s.spelt = subject JOIN their_relations r ON r.spelt = relation JOIN their_entities o ON o.spelt = object
WHERE r.key <> 'NA' AND (s.key IN (FROM near_entities) OR o.key IN (FROM near_entities))
ORDER BY ALL;

CREATE VIEW known_entities AS
SELECT key, min(name) AS name, key IN (FROM near_entities) AS near
FROM their_entities WHERE key IN (SELECT unnest([subject, object]) FROM known_facts)
GROUP BY key ORDER BY key;

CREATE VIEW known_relations AS
SELECT key, min(name) AS name, list(DISTINCT side ORDER BY side) FILTER (side IS NOT NULL) AS unique_sides
FROM their_relations LEFT JOIN unique_sides USING (spelt)
WHERE key <> 'NA'
GROUP BY key ORDER BY key;

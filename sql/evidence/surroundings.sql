-- For each candidate, in order: whether it holds at all times, and the words in its object's name.
CREATE VIEW surroundings AS
SELECT id NOT IN (SELECT id FROM periods) AS timeless, words
FROM beliefs
JOIN (SELECT id AS object, len(regexp_extract_all(coalesce(label, name)[:200], '[\pL\pN\pM]+')) AS words FROM entities) USING (object)
ORDER BY id;

-- The share of labels that are alone on their pair: in the KB or, failing that, in each source.
CREATE VIEW lone_in_kb AS
SELECT count_if(labels = 1) / sum(labels) AS share
FROM (SELECT count(*) AS labels FROM kb_facts GROUP BY least(subject, object), greatest(subject, object))
HAVING count(*) >= 100;

CREATE VIEW lone_in_sources AS
SELECT count_if(labels = 1) / sum(labels) AS share
FROM (
    SELECT count(*) AS labels FROM beliefs ANTI JOIN periods USING (id) JOIN support USING (id)
    WHERE source IS NOT NULL
    GROUP BY source, least(subject, object), greatest(subject, object)
)
HAVING count(*) >= 100;

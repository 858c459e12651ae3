-- What one shard of the mentions says of names, by the ids that entities have before they are merged.
-- Where entities are ids, one in $every of their pairs is enough to compare the relations.
CREATE VIEW stated AS
SELECT s.id AS subject, r.id AS relation, o.id AS object, max(score) AS belief, count(*) AS mentions
FROM mentions JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object
WHERE $every = 1 OR xor(hash(subject), hash(object)) % $every = 0
GROUP BY ALL;

CREATE VIEW relation_counts AS SELECT relation, count(*) AS mentions, max(rows) > 1 AS among_others FROM mentions GROUP BY relation;

-- Sentences are most of the input, so they are read only if some mention has no document, and kept as a hash.
CREATE VIEW sightings AS
SELECT file, mention, s.id AS subject, o.id AS object, document, subject_type, object_type, CASE
    WHEN document IS NOT NULL THEN hash(document) >> 1
    WHEN $by_sentence AND sentence IS NOT NULL THEN hash(sentence) | (1::UBIGINT << 63)
END AS text
FROM (
    -- Most of a classifier's mentions are all but surely NA, and where they stand decides no fact.
    FROM (FROM scores WHERE $detailed AND score >= 0.05)
    SEMI JOIN mentions USING (file, mention, relation)
) t
JOIN entities s ON s.key = t.subject JOIN entities o ON o.key = t.object;

-- The sums behind Eqs. 3 to 5, over every score that stage 1 left, for the entities and pairs of open triples.
CREATE TABLE open_triples AS SELECT id, subject, relation, object FROM triples WHERE status = 'open';

CREATE TABLE roles AS
SELECT id, key, mask::BIT AS barred,
    id IN (SELECT subject FROM open_triples) AS is_subject, id IN (SELECT object FROM open_triples) AS is_object
FROM entities LEFT JOIN barred_slots USING (id);

CREATE TABLE live AS
SELECT xor(file, mention) AS mention, s.id AS subject, r.id AS relation, o.id AS object, units(score) AS score, s.is_subject, o.is_object
FROM (FROM scores ANTI JOIN repeats USING (file, mention)) scores
JOIN (FROM relations JOIN relation_slots USING (id)) r ON r.key = scores.relation
JOIN roles s ON s.key = scores.subject
JOIN roles o ON o.key = scores.object
-- Barred slots do not tell the whole story of an accepted, vetoed or dated triple.
LEFT JOIN (FROM triples WHERE status IN ('pinned', 'easy', 'vetoed') OR id IN (SELECT id FROM periods)) known
    ON known.subject = s.id AND known.relation = r.id AND known.object = o.id
WHERE (s.is_subject OR o.is_object) AND NOT coalesce(
    known.zeroed,
    get_bit(s.barred, subject_slot) = 1 OR get_bit(o.barred, object_slot) = 1 OR (s.id = o.id AND loop_barred),
    false
);

-- Eqs. 3 and 4: an entity's scores at one end of one relation, and of all relations.
CREATE VIEW end_sums AS
WITH by_relation AS MATERIALIZED (
    SELECT 'S' AS side, subject AS entity, relation, sum(score) AS total FROM live WHERE is_subject GROUP BY ALL
    UNION ALL
    SELECT 'O', object, relation, sum(score) FROM live WHERE is_object GROUP BY ALL
), wanted AS (
    SELECT 'S' AS side, subject AS entity, relation FROM open_triples UNION SELECT 'O', object, relation FROM open_triples
)
SELECT side, entity, relation, total::DECIMAL(38) AS total FROM by_relation SEMI JOIN wanted USING (side, entity, relation)
UNION ALL
SELECT side, entity, -1, sum(total)::DECIMAL(38) FROM by_relation GROUP BY side, entity;

-- Eq. 5 and the last term of Eq. 6: a pair's most related mention, and a triple's scores.
CREATE TABLE on_open_pairs AS FROM live SEMI JOIN open_triples USING (subject, object) WHERE is_subject AND is_object;
CREATE VIEW pair_sums AS
WITH related AS (
    SELECT subject, object, max(total) AS related
    FROM (SELECT subject, object, sum(score::DOUBLE)::BIGINT AS total FROM on_open_pairs GROUP BY mention, subject, object)
    GROUP BY ALL
), totals AS (
    SELECT id, sum(score)::DECIMAL(38) AS total FROM on_open_pairs JOIN open_triples USING (subject, relation, object) GROUP BY id
)
SELECT id, related, total FROM open_triples JOIN related USING (subject, object) LEFT JOIN totals USING (id);

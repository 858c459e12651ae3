-- Where each rejected triple of `asked`, and its reverse, would share an entity with a kept fact: the input of blame.sql.
-- Only the best few facts of a slot are looked at, since a hub has thousands.
CREATE TABLE wanted AS
SELECT n, reversed, if((side = 0) <> reversed, subject, object) AS entity, 2 * relation_id + side AS slot
FROM asked, (VALUES (0), (1)) sides(side), (VALUES (false), (true)) ways(reversed)
WHERE "constraint" IS NOT NULL;

CREATE TABLE holders AS
SELECT row_number() OVER () AS rival, * FROM (
    SELECT entity, 2 * id + side AS slot, subject, relation, object, rank, score, weight, redundancy_score
    FROM (
        SELECT subject AS entity, 0 AS side, * FROM facts WHERE subject IN (SELECT entity FROM wanted)
        UNION ALL
        SELECT object, 1, * FROM facts WHERE object IN (SELECT entity FROM wanted)
    ) JOIN relations ON name = relation
    QUALIFY row_number() OVER (PARTITION BY entity, slot ORDER BY rank, subject, object) <= getvariable('most')
);

CREATE VIEW blamed_slots AS
SELECT {n: n, reversed: reversed} AS id, rival, wanted.slot, holders.slot AS other_slot FROM wanted JOIN holders USING (entity);

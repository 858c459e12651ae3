-- What an entity's other facts say of a triple: those extracted as rivals in its slots, those in the KB of its type.
-- Relation i has the subject slot 2i and the object slot 2i + 1.
CREATE TABLE ends AS
SELECT id, belief, 2 * relation + side AS slot, CASE side WHEN 0 THEN subject ELSE object END AS entity
FROM believed, range(2) sides(side)
WHERE getvariable('context');

CREATE TABLE kb_seats AS
SELECT 2 * relation + side AS slot, CASE side WHEN 0 THEN subject ELSE object END AS entity, count(*) AS facts
FROM kb_facts, range(2) sides(side)
WHERE getvariable('context')
GROUP BY ALL;

CREATE TABLE filled AS SELECT entity, slot, max(belief) AS best, from_units(sum(units(belief))) AS total FROM ends GROUP BY ALL;

-- `exclusive` is 1 for a slot in which an entity has one value, and nears 0 where the KB and the mentions give it many.
-- Five imagined facts stand in where they say little.
CREATE TABLE slot_limits AS
SELECT slot, u.slot IS NOT NULL AS is_unique,
    CASE WHEN is_unique THEN 1 ELSE ((from_units(sum(units(best))) + 1.5) / (from_units(sum(units(total))) + 5)) ** 2 END AS exclusive
FROM (SELECT slot, best, total FROM filled UNION ALL SELECT slot, 1, facts FROM kb_seats) LEFT JOIN unique_slots u USING (slot)
GROUP BY slot, is_unique;

-- How many entities two slots share in the KB, as a share of the smaller.
CREATE TABLE slot_sizes AS SELECT slot, count(*) AS size FROM kb_seats GROUP BY slot;
CREATE TABLE slot_overlaps AS
SELECT a.slot, b.slot AS other, count(*) AS shared
FROM (FROM kb_seats WHERE slot >= 0) a JOIN kb_seats b USING (entity)
GROUP BY ALL;

CREATE TABLE kb_fit AS
WITH compared AS (
    SELECT entity, mine.slot, held.slot = mine.slot AS same, least(a.size, b.size) AS smaller,
        coalesce(shared, 0) / (smaller + 1) AS overlap
    FROM (SELECT DISTINCT entity, slot FROM ends) mine
    JOIN kb_seats held USING (entity)
    JOIN slot_sizes a ON a.slot = mine.slot
    JOIN slot_sizes b ON b.slot = held.slot
    LEFT JOIN slot_overlaps o ON o.slot = mine.slot AND o.other = held.slot
)
SELECT entity, slot, bool_or(same) AS holds,
    from_units(sum(units(overlap - 0.3))) / (count(*) + 0.5) AS agreement,
    count(*) FILTER (overlap < 0.01 AND smaller >= 10) / (count(*) + 0.5) AS disagreement
FROM compared
GROUP BY ALL;

CREATE TABLE known AS SELECT id FROM believed SEMI JOIN kb_facts USING (subject, relation, object);

CREATE VIEW typed AS
WITH judged AS (
    -- A fact that holds for a period has no rival in another period's.
    SELECT *, id NOT IN (SELECT id FROM periods) AS timeless
    FROM ends JOIN filled USING (entity, slot) JOIN slot_limits USING (slot) LEFT JOIN kb_fit USING (entity, slot)
)
SELECT id,
    from_units(sum(units(timeless::INTEGER * exclusive * ln(belief / greatest(total, belief))))) AS rivals,
    from_units(sum(units(agreement + 0.5 * holds::INTEGER * (1 - exclusive)))) AS kb_type,
    -from_units(sum(units(disagreement))) AS kb_clash,
    bool_or(holds AND is_unique AND timeless) AS slot_taken
FROM judged
GROUP BY id;

-- An extractor that gives a relation far more often than the KB has it is inventing some.
CREATE VIEW relation_rarity AS
WITH extracted AS (
    SELECT relation, from_units(sum(units(belief))) AS mass FROM believed GROUP BY relation
), held AS (
    SELECT relation, count(*) AS facts FROM kb_facts GROUP BY relation
), compared AS (
    SELECT relation, coalesce(facts, 0) AS seen,
        sum(facts) OVER () * mass / greatest(from_units(sum(units(mass)) OVER ()), 1e-12) AS expected
    FROM extracted LEFT JOIN held USING (relation)
)
SELECT relation, least(greatest(ln((seen + 1) / (expected + 1)), -2), 0) AS kb_relation
FROM compared
WHERE getvariable('context') AND expected IS NOT NULL;

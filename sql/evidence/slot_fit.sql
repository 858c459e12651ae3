-- What an entity's other facts say of a triple: those extracted as rivals in its slots, those in the KB of its type.
-- Relation i has the subject slot 2i and the object slot 2i + 1.
CREATE TABLE ends AS
SELECT id, belief, 2 * relation + side AS slot, CASE side WHEN 0 THEN subject ELSE object END AS entity
FROM beliefs, range(2) sides(side);

CREATE TABLE kb_seats AS
SELECT 2 * relation + side AS slot, CASE side WHEN 0 THEN subject ELSE object END AS entity, count(*) AS facts
FROM kb_facts, range(2) sides(side)
GROUP BY ALL;

CREATE TABLE filled AS SELECT entity, slot, max(belief) AS best, from_units(sum(units(belief))) AS total FROM ends GROUP BY ALL;

-- `exclusive` is 1 for a unique slot, nears that where the KB gives each entity one value, and is 0 where nothing says so.
CREATE TABLE slot_limits AS
SELECT slot, u.slot IS NOT NULL AS is_unique, CASE WHEN is_unique THEN 1 ELSE coalesce(single, by_scores, 0) END AS exclusive
FROM (SELECT DISTINCT slot FROM ends)
LEFT JOIN (SELECT slot, (count(*) / (sum(facts) + 5)) ** 2 AS single FROM kb_seats GROUP BY slot) USING (slot)
-- Without a KB, many scored entities can show it too.
LEFT JOIN (
    SELECT slot, (sum(units(best))::DOUBLE / (sum(units(total)) + units(5))) ** 2 AS by_scores
    FROM filled WHERE EXISTS (FROM support WHERE NOT unscored) GROUP BY slot HAVING count(*) >= 30
) USING (slot)
LEFT JOIN unique_slots u USING (slot);

-- How many entities two slots share in the KB, as a share of the smaller.
CREATE TABLE slot_sizes AS SELECT slot, count(*) AS size FROM kb_seats GROUP BY slot;
-- An entity in hundreds of slots is of no one kind, and would pair them all.
CREATE TABLE telling_seats AS FROM kb_seats QUALIFY count(*) OVER (PARTITION BY entity) <= 200;
CREATE TABLE slot_overlaps AS
SELECT a.slot, b.slot AS other, count(*) AS shared
FROM (FROM telling_seats WHERE slot >= 0) a JOIN telling_seats b USING (entity)
GROUP BY ALL;

CREATE TABLE kb_fit AS
WITH compared AS (
    SELECT entity, mine.slot, held.slot = mine.slot AS same, least(a.size, b.size) AS smaller,
        coalesce(shared, 0) / (smaller + 1) AS overlap
    FROM (SELECT DISTINCT entity, slot FROM ends) mine
    JOIN telling_seats held USING (entity)
    JOIN slot_sizes a ON a.slot = mine.slot
    JOIN slot_sizes b ON b.slot = held.slot
    LEFT JOIN slot_overlaps o ON o.slot = mine.slot AND o.other = held.slot
)
SELECT entity, slot, bool_or(same) AS holds,
    from_units(sum(units(overlap - 0.3))) / (count(*) + 0.5) AS agreement,
    count(*) FILTER (overlap < 0.01 AND smaller >= 10) / (count(*) + 0.5) AS disagreement
FROM compared
GROUP BY ALL;

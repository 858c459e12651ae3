-- The KB's slots, the subjects' first, and how many facts each entity has in each.
CREATE TABLE slot_names AS
SELECT (row_number() OVER (ORDER BY side DESC, relation) - 1)::INTEGER AS slot, relation, side
FROM (SELECT DISTINCT relation FROM kb), (VALUES ('S'), ('O')) sides(side);

CREATE TABLE seats AS
SELECT slot, entity, count(*) AS facts
FROM (SELECT relation, 'S' AS side, hash(subject) AS entity FROM kb UNION ALL SELECT relation, 'O', hash(object) FROM kb)
JOIN slot_names USING (relation, side)
GROUP BY ALL;

CREATE VIEW tested_slots AS
SELECT slot FROM seats SEMI JOIN (FROM slot_names WHERE relation IN (FROM in_use) OR NOT EXISTS (FROM in_use)) USING (slot)
GROUP BY slot HAVING count(*) >= 10
ORDER BY slot;

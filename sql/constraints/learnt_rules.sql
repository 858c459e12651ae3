-- Constraints from `kb`: what it almost never does, where chance alone would have had it happen.

-- Chernoff's bound: a Poisson count this far below its mean has a probability under exp(-surprise).
CREATE MACRO surprise(seen, expected) AS
    CASE WHEN seen < expected THEN expected - seen + seen * ln(greatest(seen, 1) / expected) ELSE 0 END;

-- Wilson's bound: with 95% confidence (z² = 2.706), the true share is at least this.
CREATE MACRO at_least(hits, n) AS (hits + 1.353 - sqrt(2.706 * hits * (1 - hits / n) + 1.353 ** 2)) / (n + 2.706);

CREATE TABLE slot_names AS
SELECT (row_number() OVER (ORDER BY side DESC, relation))::INTEGER AS slot, relation, side
FROM (SELECT DISTINCT relation FROM kb), (VALUES ('S'), ('O')) sides(side);

CREATE TABLE seats AS
SELECT slot, entity, count(*)::INTEGER AS facts
FROM (SELECT relation, 'S' AS side, hash(subject) AS entity FROM kb UNION ALL SELECT relation, 'O', hash(object) FROM kb)
JOIN slot_names USING (relation, side)
GROUP BY ALL;

CREATE TABLE shared AS
SELECT a.slot, b.slot AS other, count(*) AS entities FROM seats a JOIN seats b USING (entity) GROUP BY ALL;

-- A slot's pool is how many entities could hold it: the least capture-recapture estimate from another slot (Chapman's).
CREATE TABLE slots AS
WITH sizes AS (
    SELECT slot, count(*) AS size, sum(facts)::BIGINT AS facts, count(*) FILTER (facts = 1) AS single FROM seats GROUP BY slot
), recaptured AS (
    SELECT shared.slot, min((size + 1) / (entities + 1)) AS ratio
    FROM shared JOIN sizes ON sizes.slot = other
    WHERE entities > 1 AND other <> shared.slot
    GROUP BY ALL
)
SELECT *, least((size + 1) * ratio, (SELECT count(DISTINCT entity) FROM seats)) AS pool
FROM slot_names JOIN sizes USING (slot) LEFT JOIN recaptured USING (slot);

-- How many of a slot's entities would be in another, going by a third that it overlaps. The slot itself is one such.
-- Only its closest few are asked, or the work would grow with the cube of the number of relations.
CREATE TABLE bridged AS
WITH closest AS (FROM shared QUALIFY row_number() OVER (PARTITION BY slot ORDER BY entities DESC, other <> slot, other) <= 8)
SELECT near.slot, far.other, max(near.entities * far.entities / size) AS expected
FROM closest near JOIN shared far ON far.slot = near.other JOIN slots ON slots.slot = near.other
GROUP BY ALL;

CREATE VIEW found AS
WITH testable_slots AS (
    FROM slots WHERE size >= 10 AND (relation IN (FROM in_use) OR NOT EXISTS (FROM in_use))
), pairs AS (
    SELECT a.side || '-' || b.side AS kind, a.relation, b.relation AS other,
        least(a.size, b.size) AS support, coalesce(entities, 0) AS seen,
        a.size * b.size / greatest(a.pool, b.pool) AS if_alike,
        greatest(0, CASE WHEN ab.expected >= 0.01 * a.size THEN ab.expected END,
            CASE WHEN ba.expected >= 0.01 * b.size THEN ba.expected END) AS if_neighbours
    FROM testable_slots a JOIN testable_slots b ON a.slot < b.slot
    LEFT JOIN shared ON (shared.slot, shared.other) = (a.slot, b.slot)
    LEFT JOIN bridged ab ON (ab.slot, ab.other) = (a.slot, b.slot)
    LEFT JOIN bridged ba ON (ba.slot, ba.other) = (b.slot, a.slot)
)
SELECT kind, relation, other, support, at_least(support - seen, support) AS strength
FROM pairs
WHERE seen < 0.01 * support AND surprise(seen, if_alike) > ln(20)
    AND (if_neighbours = 0 OR surprise(seen, if_neighbours) > ln(1000))
UNION ALL
-- The birthday problem: facts dealt to the pool at random would repeat an entity this often.
SELECT side || '-unique', relation, NULL, facts, at_least(single, facts) AS strength
FROM testable_slots
WHERE strength > 0.8 AND surprise(facts - size, facts - pool * (1 - (1 - 1 / pool) ** facts)) > ln(20);

CREATE VIEW learnt AS
SELECT kind, relation, other, 'forbid' AS action, 'learnt' AS origin, support, round(strength, 4) AS strength
FROM found
ORDER BY kind, relation, other;

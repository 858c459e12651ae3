-- The terms that come from the entities' other facts.
CREATE VIEW typed AS
WITH seated AS (
    -- A fact that holds for a period has no rival in another period's.
    SELECT *, id NOT IN (SELECT id FROM periods) AS timeless
    FROM ends JOIN filled USING (entity, slot) JOIN slot_limits USING (slot) LEFT JOIN kb_fit USING (entity, slot)
)
SELECT id,
    from_units(sum(units(timeless::INTEGER * exclusive * ln(belief / greatest(total, belief))))) AS rivals,
    from_units(sum(units(agreement + 0.5 * holds::INTEGER * (1 - exclusive)))) AS kb_type,
    -from_units(sum(units(disagreement))) AS kb_clash,
    bool_or(holds AND is_unique AND timeless) AS slot_taken
FROM seated
GROUP BY id;

-- An extractor that gives a relation far more often than the KB has it is inventing some.
CREATE VIEW relation_rarity AS
WITH extracted AS (
    SELECT relation, from_units(sum(units(belief))) AS mass FROM beliefs GROUP BY relation
), held AS (
    SELECT relation, count(*) AS facts FROM kb_facts GROUP BY relation
), compared AS (
    SELECT relation, coalesce(facts, 0) AS seen,
        sum(facts) OVER () * mass / greatest(from_units(sum(units(mass)) OVER ()), 1e-12) AS expected
    FROM extracted LEFT JOIN held USING (relation)
)
SELECT relation, least(greatest(ln((seen + 1) / (expected + 1)), -2), 0) AS kb_relation
FROM compared
WHERE expected IS NOT NULL;

-- Labels on one pair compete as far as the KB gives a pair one label or, failing that, each source does.
CREATE VIEW label_rivals AS
WITH labelled AS MATERIALIZED (
    SELECT id, belief, least(subject, object) AS one, greatest(subject, object) AS other FROM beliefs ANTI JOIN periods USING (id)
), pairs AS (
    SELECT one, other, from_units(sum(units(belief))) AS total FROM labelled GROUP BY ALL HAVING count(*) > 1
), allies AS (
    -- A relation that often comes with this one in the KB is no rival.
    SELECT mine.id, from_units(sum(units(ally.belief))) AS allied
    FROM beliefs ally JOIN (FROM coincidences WHERE confidence >= 0.2) ON premise = ally.relation
    JOIN beliefs mine ON mine.relation = conclusion AND mine.subject = if(reversed, ally.object, ally.subject)
        AND mine.object = if(reversed, ally.subject, ally.object)
    GROUP BY mine.id
), in_kb AS (
    SELECT count(*) AS labels FROM kb_facts GROUP BY least(subject, object), greatest(subject, object)
), by_source AS (
    SELECT count(*) AS labels FROM labelled JOIN support USING (id) WHERE source IS NOT NULL GROUP BY source, one, other
), exclusive AS (
    SELECT coalesce(
        (SELECT count_if(labels = 1) / sum(labels) FROM in_kb HAVING count(*) >= 100),
        (SELECT count_if(labels = 1) / sum(labels) FROM by_source HAVING count(*) >= 100), 0
    ) ** 2 AS share
)
SELECT id, -share * least(greatest(total - belief - coalesce(allied, 0), 0), 1) AS rival_labels
FROM labelled JOIN pairs USING (one, other) LEFT JOIN allies USING (id), exclusive;

CREATE VIEW context_terms AS
SELECT id, rivals, rival_labels, -share AS clash, kb_type, kb_clash, -(slot_taken IS TRUE AND NOT in_kb)::INTEGER AS kb_rival, kb_relation,
    in_kb::INTEGER AS known,
    CASE WHEN kb_rival < 0 THEN 'the KB has another value' END AS kb_rival_note,
    CASE WHEN in_kb THEN 'already in the KB' END AS known_note
FROM standings LEFT JOIN typed USING (id) LEFT JOIN label_rivals USING (id) LEFT JOIN clashes USING (id) LEFT JOIN relation_rarity USING (relation)
LEFT JOIN (SELECT id, in_kb FROM beliefs) USING (id);

-- Rules from the KB: a premise relation brings a conclusion on the same pair, or on the pair reversed.
CREATE TABLE mined_rules AS
FROM coincidences WHERE support >= 3 AND confidence >= 0.2 ORDER BY ALL;

CREATE VIEW held AS
SELECT subject, relation, object, belief FROM beliefs UNION ALL SELECT subject, relation, object, 1 FROM kb_facts;

CREATE VIEW supported AS
WITH concluded AS (
    SELECT CASE WHEN reversed THEN object ELSE subject END AS subject, conclusion AS relation,
        CASE WHEN reversed THEN subject ELSE object END AS object, belief * confidence AS strength, premise, reversed
    FROM held JOIN mined_rules ON premise = relation
    WHERE held.subject <> held.object
)
SELECT id, max(strength) AS rule, from_units(sum(units(strength))) AS support, any_value(belief) AS belief,
    arg_max({premise: premise, reversed: reversed}, (strength, premise, reversed)) AS best
FROM beliefs JOIN concluded USING (subject, relation, object)
GROUP BY id;

-- Support joins a triple's own evidence, so it does most for one that has little.
CREATE VIEW rule_terms AS
SELECT id, rule, (1 - belief) * ln(1 + support / belief) - rule AS rescue,
    CASE WHEN support >= 0.1 THEN format(
        'supported by {} on the {} pair', coalesce(name, 'a fact in the KB'), CASE WHEN best.reversed THEN 'reversed' ELSE 'same' END
    ) END AS rule_note
FROM supported LEFT JOIN (SELECT id AS premise, name FROM relations) r ON r.premise = best.premise;

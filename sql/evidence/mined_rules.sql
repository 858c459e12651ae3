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
SELECT id, max(strength) AS rule, arg_max({premise: premise, reversed: reversed}, (strength, premise, reversed)) AS best
FROM beliefs JOIN concluded USING (subject, relation, object)
GROUP BY id;

CREATE VIEW reversed AS
SELECT id, -max(other.belief) AS one_way
FROM beliefs mine
JOIN held other ON (other.subject, other.relation, other.object) = (mine.object, mine.relation, mine.subject)
WHERE other.belief > mine.belief AND mine.subject <> mine.object
    AND mine.relation IN (FROM one_way_relations)
GROUP BY id;

CREATE VIEW rule_terms AS
SELECT id, rule, one_way,
    CASE WHEN rule >= 0.1 THEN format(
        'supported by {} on the {} pair', coalesce(name, 'a fact in the KB'), CASE WHEN best.reversed THEN 'reversed' ELSE 'same' END
    ) END AS rule_note,
    CASE WHEN one_way < 0 THEN 'the reverse is likelier, and the relation holds one way' END AS one_way_note
FROM supported FULL JOIN reversed USING (id) LEFT JOIN (SELECT id AS premise, name FROM relations) r ON r.premise = best.premise;

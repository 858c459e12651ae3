-- Rules from the KB: a premise relation brings a conclusion on the same pair, or on the pair reversed.
CREATE TABLE relation_sizes AS SELECT relation, count(*) AS size FROM kb_facts GROUP BY relation;

CREATE TABLE coincidences AS
WITH turned AS (
    SELECT subject, relation, object, false AS reversed FROM kb_facts
    UNION ALL SELECT object, relation, subject, true FROM kb_facts
)
SELECT a.relation AS premise, b.relation AS conclusion, reversed, count(*) AS support, count(*) / (size + 2) AS confidence
FROM kb_facts a JOIN turned b USING (subject, object) JOIN relation_sizes ON relation_sizes.relation = a.relation
WHERE (reversed OR a.relation <> b.relation) AND subject <> object AND b.relation >= 0
GROUP BY premise, conclusion, reversed, size;

CREATE TABLE mined_rules AS
FROM coincidences WHERE getvariable('rules') AND support >= 3 AND confidence >= 0.2 ORDER BY ALL;

CREATE TABLE one_way_relations AS
SELECT relation FROM relation_sizes
WHERE size >= 10 AND relation NOT IN (SELECT premise FROM coincidences WHERE premise = conclusion AND confidence >= 0.05);

CREATE VIEW held AS
SELECT subject, relation, object, belief FROM believed UNION ALL SELECT subject, relation, object, 1 FROM kb_facts;

CREATE VIEW supported AS
WITH concluded AS (
    SELECT CASE WHEN reversed THEN object ELSE subject END AS subject, conclusion AS relation,
        CASE WHEN reversed THEN subject ELSE object END AS object, belief * confidence AS strength, premise, reversed
    FROM held JOIN mined_rules ON premise = relation
    WHERE held.subject <> held.object
)
SELECT id, max(strength) AS rule, arg_max({premise: premise, reversed: reversed}, (strength, premise, reversed)) AS best
FROM believed JOIN concluded USING (subject, relation, object)
GROUP BY id;

CREATE VIEW reversed AS
SELECT id, -max(other.belief) AS one_way
FROM believed mine
JOIN held other ON (other.subject, other.relation, other.object) = (mine.object, mine.relation, mine.subject)
WHERE getvariable('rules') AND other.belief > mine.belief AND mine.subject <> mine.object
    AND mine.relation IN (FROM one_way_relations)
GROUP BY id;

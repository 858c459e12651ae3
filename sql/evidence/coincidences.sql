-- How often one relation of the KB brings another on the same pair, or on the pair reversed.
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

CREATE TABLE one_way_relations AS
SELECT relation FROM relation_sizes
WHERE size >= 10 AND relation NOT IN (SELECT premise FROM coincidences WHERE premise = conclusion AND confidence >= 0.05);

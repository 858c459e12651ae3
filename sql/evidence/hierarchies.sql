-- In a hierarchy an entity's containers lie on one chain. Find such relations.
CREATE MACRO oriented(facts, relations) AS TABLE
SELECT *, CASE WHEN down THEN subject ELSE object END AS container, CASE WHEN down THEN object ELSE subject END AS member
FROM query_table(facts) JOIN query_table(relations) USING (relation)
WHERE subject <> object;

-- The KB shows a hierarchy if the relation runs one way and fans out, its containers are often members in turn, and
-- where a member has several containers, one is often in another.
CREATE TABLE fanning AS
SELECT relation, count(DISTINCT subject) < count(DISTINCT object) AS down
FROM kb_facts
WHERE relation >= 0 AND relation IN (FROM one_way_relations)
GROUP BY relation;

CREATE TABLE kb_links AS FROM oriented(kb_facts, fanning);

CREATE TABLE shapes AS
WITH counted AS MATERIALIZED (
    -- What has a great many containers is on no one chain, and pairing them all would take long.
    SELECT *, count(*) OVER (PARTITION BY relation, member) AS containers FROM kb_links QUALIFY containers <= 50
), nested AS (
    SELECT DISTINCT near.relation, near.member
    FROM (FROM counted WHERE containers > 1) near JOIN counted up ON (up.relation, up.member) = (near.relation, near.container)
    SEMI JOIN kb_links far ON (far.relation, far.member, far.container) = (near.relation, near.member, up.container)
), members AS (
    SELECT relation, count(*) AS members, count(*) FILTER (containers = 1 OR nested.member IS NOT NULL) AS chained
    FROM (SELECT relation, member, count(*) AS containers FROM kb_links GROUP BY ALL) LEFT JOIN nested USING (relation, member)
    GROUP BY relation
), containers AS (
    SELECT relation, count(*) AS containers,
        count(*) FILTER ((relation, container) IN (SELECT (relation, member) FROM kb_links)) AS inner_ones
    FROM (SELECT DISTINCT relation, container FROM kb_links)
    GROUP BY relation
)
FROM fanning JOIN members USING (relation) JOIN containers USING (relation);

CREATE TABLE hierarchies AS
SELECT relation, down FROM declared_hierarchies
UNION
SELECT relation, down FROM shapes ANTI JOIN declared_hierarchies USING (relation)
WHERE chained >= 0.75 * members AND members >= 1.3 * containers AND inner_ones >= greatest(3, 0.2 * containers);


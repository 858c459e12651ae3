-- In a hierarchy an entity's containers lie on one chain. Find such relations, and the containers that are off it.
CREATE MACRO oriented(facts, relations) AS TABLE
SELECT *, CASE WHEN down THEN subject ELSE object END AS container, CASE WHEN down THEN object ELSE subject END AS member
FROM query_table(facts) JOIN query_table(relations) USING (relation)
WHERE subject <> object;

-- The KB shows a hierarchy if the relation runs one way and fans out, its containers are often members in turn, and
-- where a member has several containers, one is often in another.
CREATE TABLE fanning AS
SELECT relation, count(DISTINCT subject) < count(DISTINCT object) AS down
FROM kb_facts
WHERE getvariable('hierarchies') AND relation >= 0 AND relation IN (FROM one_way_relations)
GROUP BY relation;

CREATE TABLE kb_links AS FROM oriented(kb_facts, fanning);

CREATE TABLE shapes AS
WITH nested AS (
    SELECT DISTINCT near.relation, near.member
    FROM kb_links near JOIN kb_links up ON (up.relation, up.member) = (near.relation, near.container)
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
SELECT relation, down FROM declared_hierarchies WHERE getvariable('hierarchies')
UNION
SELECT relation, down FROM shapes ANTI JOIN declared_hierarchies USING (relation)
WHERE chained >= 0.75 * members AND members >= 1.3 * containers AND inner_ones >= greatest(3, 0.2 * containers);

CREATE TABLE known_links AS SELECT relation, container, member FROM oriented(kb_facts, hierarchies);
CREATE TABLE claimed_links AS
SELECT *, row_number() OVER (PARTITION BY relation, member ORDER BY belief DESC, id) AS place
FROM oriented(believed, hierarchies);

-- Chains go by the KB, and where it is silent, by a member's two likeliest containers.
CREATE TABLE above AS
WITH RECURSIVE links AS MATERIALIZED (
    SELECT *, true AS known FROM known_links
    UNION ALL
    SELECT relation, container, member, false
    FROM claimed_links ANTI JOIN known_links USING (relation, member)
    WHERE place <= 2 AND belief > 0.5
), climbed AS (
    SELECT *, 1 AS steps FROM links
    WHERE member IN (
        SELECT container FROM claimed_links
        UNION SELECT container FROM known_links SEMI JOIN claimed_links USING (relation, member)
    )
    UNION
    SELECT c.relation, l.container, c.member, c.known AND l.known, steps + 1
    FROM climbed c JOIN links l ON (l.relation, l.member) = (c.relation, c.container)
    WHERE steps < 5
)
SELECT relation, container, member, bool_or(known) AS known FROM climbed GROUP BY ALL;

CREATE TABLE off_chain AS
WITH others AS (
    SELECT relation, member, container, 1 AS belief FROM known_links
    UNION ALL SELECT relation, member, container, belief FROM claimed_links WHERE place = 1
), opposed AS (
    SELECT id, relation, mine.container, other.container AS rival, other.belief
    FROM (FROM claimed_links ANTI JOIN known USING (id)) mine JOIN others other USING (relation, member)
    WHERE other.belief > mine.belief AND other.container <> mine.container
), contradicted AS (
    SELECT id, rival, belief, false AS inverted FROM opposed o
    ANTI JOIN above a ON (a.relation, a.container, a.member) = (o.relation, o.rival, o.container)
    ANTI JOIN above b ON (b.relation, b.container, b.member) = (o.relation, o.container, o.rival)
    UNION ALL
    SELECT id, member, 1, true FROM (FROM claimed_links ANTI JOIN known USING (id)) c
    SEMI JOIN above a ON (a.relation, a.container, a.member) = (c.relation, c.member, c.container) AND known
)
SELECT id, max(belief) AS doubt, arg_max({rival: rival, inverted: inverted}, (belief, inverted, rival)) AS worst
FROM contradicted
GROUP BY id;

-- A container that the KB gives fewer members than its supposed member is likely upside down.
CREATE VIEW top_heavy AS
WITH sizes AS (SELECT relation, container AS entity, count(*) AS size FROM known_links GROUP BY ALL)
SELECT id, m.size / (m.size + coalesce(c.size, 0) + 1) AS inversion
FROM claimed_links l
JOIN sizes m ON (m.relation, m.entity) = (l.relation, l.member)
LEFT JOIN sizes c ON (c.relation, c.entity) = (l.relation, l.container);

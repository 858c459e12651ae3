-- The containers that are off their member's chain, or upside down.
CREATE TABLE known_links AS SELECT relation, container, member FROM oriented(kb_facts, hierarchies);
CREATE TABLE claimed_links AS
SELECT *, row_number() OVER (PARTITION BY relation, member ORDER BY belief DESC, id) AS place
FROM oriented(beliefs, hierarchies);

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
    FROM (FROM claimed_links WHERE NOT in_kb) mine JOIN others other USING (relation, member)
    WHERE other.belief > mine.belief AND other.container <> mine.container
), contradicted AS (
    SELECT id, rival, belief, false AS inverted FROM opposed o
    ANTI JOIN above a ON (a.relation, a.container, a.member) = (o.relation, o.rival, o.container)
    ANTI JOIN above b ON (b.relation, b.container, b.member) = (o.relation, o.container, o.rival)
    UNION ALL
    SELECT id, member, 1, true FROM (FROM claimed_links WHERE NOT in_kb) c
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

CREATE VIEW hierarchy_terms AS
SELECT id, -coalesce(doubt, 0) - coalesce(inversion, 0) AS hierarchy, CASE
    WHEN worst.inverted THEN format('the KB has {} as the container, not the member', name)
    WHEN doubt = 1 THEN format('not on one chain with {}, the container in the KB', name)
    WHEN doubt < 1 THEN format('not on one chain with {}, a likelier container', name)
END AS hierarchy_note
FROM off_chain FULL JOIN top_heavy USING (id)
LEFT JOIN (SELECT id AS rival, name FROM entities UNION ALL SELECT id, name FROM kb_names WHERE id < 0) n ON n.rival = worst.rival;

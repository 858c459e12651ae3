-- Eqs. 7 to 11 as the paper writes them: a row for each pair of triples under a domain constraint, and one for each
-- entity that a unique slot gives several values. The rows are counted without being written.
CREATE TABLE variables AS
SELECT row_number() OVER (ORDER BY c.id) - 1 AS variable, subject, r.key AS relation, object, weight
FROM candidates c JOIN relations r ON r.id = relation
WHERE status = 'open';

CREATE TABLE places AS
SELECT variable, relation, 'S' AS side, subject AS entity FROM variables
UNION ALL SELECT variable, relation, 'O', object FROM variables;

CREATE TABLE seats AS
SELECT row_number() OVER (ORDER BY entity, relation, side) AS seat, entity, relation, side, list(variable) AS holders
FROM places
GROUP BY entity, relation, side;

CREATE TABLE in_force AS SELECT DISTINCT kind, relation, other FROM constraints WHERE action = 'forbid';

CREATE TABLE clashes AS
SELECT least(a.seat, b.seat) AS one, greatest(a.seat, b.seat) AS two, any_value(len(a.holders) * len(b.holders)) AS pairs
FROM seats a JOIN seats b USING (entity)
JOIN in_force ON (kind, in_force.relation, other) = (a.side || '-' || b.side, a.relation, b.relation)
WHERE a.seat <> b.seat
GROUP BY ALL;

CREATE TABLE unique_seats AS
FROM seats SEMI JOIN in_force ON (kind, in_force.relation) = (side || '-unique', seats.relation) WHERE len(holders) > 1;

CREATE VIEW row_count AS SELECT (SELECT coalesce(sum(pairs), 0) FROM clashes)::BIGINT + (SELECT count(*) FROM unique_seats);

CREATE VIEW coefficients AS
WITH holder AS (SELECT seat, unnest(holders) AS variable FROM seats), written AS (
    SELECT [a.variable, b.variable] AS members FROM clashes JOIN holder a ON a.seat = one JOIN holder b ON b.seat = two
    UNION ALL SELECT holders FROM unique_seats
)
SELECT row, unnest(members) AS variable
FROM (SELECT row_number() OVER (ORDER BY members) - 1 AS row, members FROM written);

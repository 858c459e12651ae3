-- Every rule of the run, once. An `allow` row lifts the rule and stays in its place, so that the file can be given back.
-- The two relations of S-S and O-O give the same digest in either order.
CREATE VIEW rules AS
SELECT *, hash(kind, xor(hash(relation), hash(other) >> (kind NOT IN ('S-S', 'O-O', 'S=S', 'O=O'))::UBIGINT)) AS digest
FROM (FROM respelt UNION ALL BY NAME FROM derived UNION ALL BY NAME FROM learnt)
-- Aliases may have made one relation of two.
WHERE NOT (kind IN ('S-S', 'O-O', 'S=S', 'O=O') AND relation = other) AND ($typed OR NOT ends_with(kind, 'type'));

-- There can be millions of rules, and few come twice: only those are compared in full.
CREATE TABLE repeated AS SELECT digest FROM rules GROUP BY digest HAVING count(*) > 1;

CREATE TABLE prevailing AS
FROM rules SEMI JOIN repeated USING (digest)
QUALIFY row_number() OVER (
    PARTITION BY digest, kind, least(relation, other), greatest(relation, other)
    ORDER BY action, origin, strength DESC NULLS FIRST, support DESC, file, row
) = 1
ORDER BY kind, relation, other;

CREATE VIEW constraints AS
SELECT * EXCLUDE (digest) FROM (FROM rules ANTI JOIN repeated USING (digest) UNION ALL FROM prevailing);

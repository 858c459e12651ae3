-- The facts that break a constraint together, by the entity at which they meet. Their periods are not looked at.
CREATE TABLE ends AS
SELECT n, if(starts_with($kind, 'S'), subject_id, object_id) AS entity, 1 AS slot FROM entries WHERE relation = $relation AND n % 3 = 0
UNION ALL
SELECT n, if(ends_with($kind, 'S'), subject_id, object_id), 2 FROM entries WHERE relation = $other AND n % 3 = 0;

CREATE TABLE breaking AS
SELECT n, min(entity) AS entity
FROM ends SEMI JOIN (
    SELECT entity FROM ends GROUP BY entity HAVING if(ends_with($kind, 'unique'), count(*) > 1, min(slot) < max(slot))
) USING (entity)
GROUP BY n;

-- Each checked triple with an entity whose type its slot bars, or a shape, or the entity's other type.
CREATE TABLE type_conflicts AS
WITH triples AS MATERIALIZED (
    SELECT id, subject, relation, object FROM (SELECT id, row FROM checked) JOIN given_triples USING (row) WHERE EXISTS (FROM seated_types)
), seats AS (
    SELECT *, unnest(['S', 'O']) AS side, unnest([subject, object]) AS entity FROM triples
), typed AS (
    SELECT entity, short_name(type) AS type FROM seated_types UNION FROM typed_entities
), first_types AS (
    SELECT entity, min(row) AS rival_row, arg_min(short_name(type), row) AS type FROM seated_types GROUP BY entity
), found AS (
    SELECT id, kind, seats.relation, other, entity, typed.type
    FROM seats JOIN typed USING (entity)
    JOIN constraints rule ON (kind, rule.relation, lower(other), action) = (side || '-type', seats.relation, lower(typed.type), 'forbid')
    UNION ALL
    SELECT id, side || '-class', relation, demanded, entity, NULL FROM seats JOIN shape_faults USING (subject, relation, object, side)
    UNION ALL
    SELECT id, 'disjoint', type, other, entity, other FROM seats JOIN disjoint_types USING (entity)
)
SELECT id, kind AS "constraint", relation AS constraint_relation, other AS constraint_other,
    rival_row, entity AS rival_subject, 'type' AS rival_relation, coalesce(found.type, first_types.type) AS rival_object
FROM found JOIN first_types USING (entity)
QUALIFY row_number() OVER (PARTITION BY id ORDER BY ends_with(kind, 'type') DESC, kind, other, entity) = 1;

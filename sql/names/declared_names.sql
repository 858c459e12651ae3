-- The relations and types that the KB, the schemas and the files of constraints name.
CREATE VIEW named_relations AS
FROM kb_relations
UNION ALL SELECT cells[1], cells[2] FROM json_rows($relations)
UNION ALL SELECT name, NULL FROM declared_relations;

CREATE VIEW unique_sides AS
SELECT cells[1] AS spelt, cells[2] AS side FROM json_rows($unique_slots)
UNION SELECT relation, kind[1] FROM declared WHERE ends_with(kind, 'unique') AND action = 'forbid';

CREATE VIEW known_types AS
SELECT DISTINCT lower(coalesce(cells[2], short_name(cells[1]))) AS type FROM json_rows($types) ORDER BY ALL;

-- Users' rules, with their relations spelt as the mentions spell them.
CREATE OR REPLACE VIEW respelt AS
SELECT declared.* REPLACE (a.key AS relation, CASE WHEN ends_with(kind, 'type') THEN other ELSE b.key END AS other)
FROM declared JOIN spelt_relations a ON a.name = relation LEFT JOIN spelt_relations b ON b.name = other;

-- The constraints for constraints.tsv, with relations in the spelling that the result shows.
CREATE VIEW constraints_shown AS
SELECT constraints.* REPLACE (
    coalesce(a.name, relation) AS relation, CASE WHEN ends_with(kind, 'type') THEN other ELSE coalesce(b.name, other) END AS other
)
FROM constraints LEFT JOIN relations a ON a.key = relation LEFT JOIN relations b ON b.key = other;

-- What a model adds to each triple for its relation and its sources. It adds nothing for one that it has not seen.
CREATE OR REPLACE VIEW intercepts AS
WITH by_source AS (
    SELECT id, from_units(sum(units(shift))) AS shift FROM votes JOIN source_intercepts ON key = source GROUP BY id
)
SELECT f.id, coalesce(r.shift, 0) + coalesce(s.shift, 0) AS shift
FROM features f
LEFT JOIN (FROM relations JOIN relation_intercepts USING (key)) r ON r.id = f.relation
LEFT JOIN by_source s ON s.id = f.id;

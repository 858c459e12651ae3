-- What a model adds to each triple for its traits. It adds nothing for one that it has not seen.
CREATE VIEW intercepts AS
WITH kinds AS (
    SELECT unnest(map_entries($traits::JSON::MAP(VARCHAR, MAP(VARCHAR, DOUBLE)))) AS kind
), learnt AS (
    SELECT kind.key AS kind, unnest(map_keys(kind.value)) AS key, unnest(map_values(kind.value)) AS shift FROM kinds
)
SELECT id, from_units(sum(units(shift))) AS shift FROM traits JOIN learnt USING (kind, key) GROUP BY id;

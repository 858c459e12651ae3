-- The names in `known` that a user may have meant by one that is not there: those that hold it, or look like it.
CREATE OR REPLACE MACRO plain(name) AS lower(replace(name, '_', ' '));

CREATE OR REPLACE VIEW near_names AS
SELECT name FROM (
    SELECT name, plain(name) AS theirs, plain(getvariable('name')) AS ours,
        greatest(jaro_winkler_similarity(theirs, ours, 0.8), if(contains(theirs, ours), 0.9 + 0.1 * len(ours) / len(theirs), 0)) AS likeness
    FROM known
)
WHERE likeness >= 0.8
ORDER BY likeness DESC, name
LIMIT 5;

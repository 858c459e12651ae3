-- What a user may have meant by a name that is not known: names, or display names, that hold it or look like it.
CREATE MACRO loosely(name) AS lower(replace(name, '_', ' '));
CREATE MACRO likeness(theirs, ours) AS
    greatest(jaro_winkler_similarity(theirs, ours, 0.8), if(contains(theirs, ours), 0.9 + 0.1 * len(ours) / len(theirs), 0));

CREATE VIEW near_names AS
SELECT '"' || name || '"' || coalesce(' (' || label || ')', '')
FROM (
    SELECT *, greatest(
        likeness(loosely(name), loosely($name)), likeness(loosely(label), loosely($name))
    ) AS nearness
    FROM known_names
)
WHERE nearness >= 0.8
ORDER BY nearness DESC, name
LIMIT 5;

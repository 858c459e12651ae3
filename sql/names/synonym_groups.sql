-- The names of `theirs` that owl:sameAs joins have one head. Each has the others' names and labels as spellings.
CREATE OR REPLACE TABLE heads AS
WITH RECURSIVE links AS (
    SELECT unnest([name, other]) AS name, unnest([other, name]) AS other FROM synonyms WHERE is_entity
), groups(name, head) USING KEY (name) AS (
    SELECT DISTINCT name, name FROM links
    UNION
    SELECT links.other, min(near.head)
    FROM groups near JOIN links USING (name) JOIN recurring.groups far ON far.name = links.other
    WHERE near.head < far.head
    GROUP BY ALL
)
FROM groups;

CREATE OR REPLACE VIEW members AS
SELECT coalesce(head, name) AS head, name, label FROM theirs LEFT JOIN heads USING (name)
UNION ALL SELECT head, name, NULL FROM heads ANTI JOIN theirs USING (name) WHERE head IN (SELECT head FROM heads JOIN theirs USING (name));

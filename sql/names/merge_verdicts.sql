-- A person's verdicts on names, and the rows that cannot be followed.
CREATE TABLE judged AS SELECT *, verdict(same) AS verdict FROM keyed_marks;

CREATE VIEW merge_verdicts AS
SELECT kind, name, other, verdict AS same, kind = 'relation' AND bool_or(verdict(reversed)) IS TRUE AS reversed,
    min(spelt) AS spelt, min(other_spelt) AS other_spelt
FROM judged WHERE name <> other
GROUP BY kind, name, other, verdict
ORDER BY ALL;

CREATE VIEW verdict_faults AS
WITH RECURSIVE links AS (
    SELECT kind, unnest([name, other]) AS name, unnest([other, name]) AS other FROM judged WHERE verdict
), groups(kind, name, head) USING KEY (kind, name) AS (
    SELECT DISTINCT kind, name, name FROM links
    UNION
    SELECT links.kind, links.other, min(near.head)
    FROM groups near JOIN links USING (kind, name) JOIN recurring.groups far ON (far.kind, far.name) = (links.kind, links.other)
    WHERE near.head < far.head
    GROUP BY ALL
)
SELECT format('{}, row {}: {}', file, row, fault)
FROM (
    SELECT file, row, CASE
        WHEN coalesce(judged.kind, '') NOT IN ('entity', 'relation') THEN format('kind is "{}". Write entity or relation.', coalesce(judged.kind, ''))
        WHEN judged.name IS NULL OR other IS NULL THEN 'a name is empty. Fill it in or delete the row.'
        WHEN verdict IS NULL THEN format('same is "{}". Write yes or no, or leave it blank.', same)
        WHEN NOT verdict AND judged.name = other AND spelt <> other_spelt
            THEN format('"{}" and "{}" are one name through an alias or --normalize. Remove that, or this row.', spelt, other_spelt)
        WHEN NOT verdict AND one.head = two.head
            THEN format('"{}" and "{}" differ here, and other rows make them the same. Change one of them.', spelt, other_spelt)
    END AS fault
    FROM judged
    LEFT JOIN groups one ON (one.kind, one.name) = (judged.kind, judged.name)
    LEFT JOIN groups two ON (two.kind, two.name) = (judged.kind, judged.other)
)
WHERE fault IS NOT NULL
ORDER BY file, row
LIMIT 5;

-- Each checked triple that breaks a constraint, as the file spells it, with the first row that it conflicts with,
-- or else a fact of the KB, which has no row, or a type.
CREATE VIEW conflicts AS
WITH named AS (
    SELECT id, row, written.subject, written.relation, written.object FROM checked JOIN written USING (row)
), found AS (
    SELECT own.* EXCLUDE (id), "constraint", constraint_relation, constraint_other,
        other.row AS rival_row, other.subject AS rival_subject, other.relation AS rival_relation, other.object AS rival_object
    FROM blame JOIN named own USING (id) JOIN named other ON other.id = rival
    UNION ALL BY NAME
    SELECT * EXCLUDE (id) FROM named JOIN kb_conflicts USING (id) ANTI JOIN blame USING (id)
    UNION ALL BY NAME
    SELECT * EXCLUDE (id) FROM named JOIN type_conflicts USING (id) ANTI JOIN blame USING (id) ANTI JOIN kb_conflicts USING (id)
)
SELECT * REPLACE (row & 4294967295 AS row, rival_row & 4294967295 AS rival_row),
    $files[(found.row >> 32) + 1] AS file, $files[(found.rival_row >> 32) + 1] AS rival_file
FROM found
ORDER BY found.row;

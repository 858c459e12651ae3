-- Each checked triple that breaks a constraint, as the file spells it, with the first row that it conflicts with,
-- or else a fact of the KB, which has no row.
CREATE VIEW conflicts AS
WITH named AS (SELECT id, row, written.subject, written.relation, written.object FROM checked JOIN written USING (row))
SELECT own.* EXCLUDE (id), "constraint", constraint_relation, constraint_other,
    other.row AS rival_row, other.subject AS rival_subject, other.relation AS rival_relation, other.object AS rival_object
FROM blame JOIN named own USING (id) JOIN named other ON other.id = rival
UNION ALL BY NAME
SELECT * EXCLUDE (id) FROM named JOIN kb_conflicts USING (id) ANTI JOIN blame USING (id)
ORDER BY row;

-- A label that no mention states goes to the one triple that a spreadsheet could have turned into it.
CREATE TABLE unstated AS
FROM (FROM labels WHERE is_fragile(subject) OR is_fragile(object)) ANTI JOIN scores USING (subject, relation, object);

CREATE TABLE stated AS
SELECT DISTINCT subject, relation, object FROM scores
WHERE relation IN (SELECT relation FROM unstated)
    AND (subject IN (SELECT subject FROM unstated) OR object IN (SELECT object FROM unstated));

CREATE TABLE label_matches AS
SELECT file, row, written, any_value(subject) AS subject, any_value(object) AS object
FROM (
    SELECT file, row, unstated.object AS written, stated.* FROM unstated JOIN stated USING (subject, relation)
    WHERE same_value(unstated.object, stated.object)
    UNION ALL BY NAME
    SELECT file, row, unstated.subject AS written, stated.* FROM unstated JOIN stated USING (relation, object)
    WHERE same_value(unstated.subject, stated.subject)
) ANTI JOIN labels USING (subject, relation, object)
GROUP BY file, row, written
HAVING count(*) = 1
QUALIFY count(*) OVER (PARTITION BY any_value(subject), any_value(relation), any_value(object)) = 1;

CREATE VIEW matched_labels AS
SELECT labels.* REPLACE (coalesce(m.subject, labels.subject) AS subject, coalesce(m.object, labels.object) AS object)
FROM labels LEFT JOIN label_matches m USING (file, row)
ORDER BY file, row;

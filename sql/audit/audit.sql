-- Every fact, the most suspect first. Of two facts that break a declared constraint one is wrong, so the less likely is
-- suspect for certain. A learnt constraint has exceptions, and only adds to the doubt.
CREATE TABLE named AS
SELECT c.id, s.name AS subject, r.name AS relation, o.name AS object, s.label AS subject_name, o.label AS object_name
FROM checked c JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object;

CREATE TABLE breaches AS
SELECT blame.id, declared, if("constraint" = 'S-unique' AND theirs.log_odds > mine.log_odds, rival.object, NULL) AS rival_value, format(
    '{} {}{}', if(declared, 'you declared that', 'as a rule'), format(words, constraint_relation, coalesce(constraint_other, '')),
    if(blame.rival = blame.id, '', format(', and the graph also has ({}, {}, {})', rival.subject, rival.relation, rival.object))
) AS breach
FROM blame JOIN named rival ON rival.id = blame.rival JOIN (SELECT id, declared FROM firmness) f ON f.id = blame.id
JOIN verdicts mine ON mine.id = blame.id JOIN verdicts theirs ON theirs.id = blame.rival
JOIN (SELECT rule[1] AS "constraint", rule[2] AS words FROM (SELECT unnest($rules) AS rule)) USING ("constraint");

CREATE TABLE audit AS
WITH judged AS (
    SELECT named.*, correct, breach, rival_value, value, cause,
        log_odds - CASE WHEN declared THEN greatest(log_odds, 0) + 3 WHEN NOT declared THEN 0.25 ELSE 0 END AS odds
    FROM named JOIN verdicts USING (id) LEFT JOIN breaches USING (id) LEFT JOIN marks USING (id) LEFT JOIN suggestions USING (id)
)
SELECT subject, relation, object,
    coalesce(1 - correct::INTEGER, round(1 / (1 + exp(odds)), 6)) AS suspicion,
    CASE
        WHEN correct THEN 'your labels mark it right' WHEN NOT correct THEN 'your labels mark it wrong'
        WHEN breach IS NOT NULL THEN breach
        WHEN suspicion >= 0.05 AND cause >= 0 THEN $causes[cause + 1]
        ELSE 'nothing speaks against it'
    END AS reason,
    CASE WHEN correct IS NOT TRUE THEN coalesce(rival_value, e.name) END AS suggestion,
    row_number() OVER (ORDER BY suspicion DESC, judged.id) AS rank, subject_name, object_name
FROM judged LEFT JOIN entities e ON e.id = value
ORDER BY rank;

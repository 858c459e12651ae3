-- Where the suspects are.
CREATE VIEW by_relation AS
SELECT relation, count(*) AS facts, count(*) FILTER (suspicion >= $suspect) AS suspects
FROM audit GROUP BY relation ORDER BY suspects DESC, facts DESC, relation;

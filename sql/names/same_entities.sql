-- Each of our entities that is one with another in the KB, and the one whose name is closest to the KB's own.
CREATE TABLE same_entities AS
SELECT key, first_value(key) OVER (PARTITION BY name ORDER BY gap, key) AS kept
FROM (FROM meetings QUALIFY count(*) OVER (PARTITION BY key) = 1)
QUALIFY key <> kept;

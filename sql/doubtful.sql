-- The mentions that need a closer look: few or none, in a sound file. One with two pairs was tallied twice.
CREATE TABLE IF NOT EXISTS doubtful (mention BIGINT);
DELETE FROM doubtful;
INSERT INTO doubtful
SELECT mention FROM scores WHERE score IS NULL OR strlen(relation) > getvariable('longest')
UNION SELECT mention FROM mentions WHERE doubtful
UNION SELECT mention FROM mentions GROUP BY mention HAVING count(*) > 1;

-- The mentions that need a closer look: few or none, in a sound file. One with two pairs was tallied twice.
CREATE OR REPLACE TABLE suspect_mentions AS
SELECT file, mention FROM scores WHERE score IS NULL
UNION SELECT file, mention FROM scores SEMI JOIN (FROM codes WHERE strlen(relation) > $longest) USING (relation)
UNION SELECT file, mention FROM mentions WHERE suspect
UNION SELECT file, mention FROM mentions SEMI JOIN tallied_twice ON xor(file, mention) = number;

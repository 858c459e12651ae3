-- The mentions that need a closer look: few or none, in a sound file. One with two pairs was tallied twice.
CREATE OR REPLACE TABLE suspect_mentions AS
SELECT mention FROM scores WHERE score IS NULL
UNION SELECT mention FROM scores SEMI JOIN (FROM codes WHERE strlen(relation) > $longest) USING (relation)
UNION SELECT mention FROM mentions WHERE suspect
UNION SELECT mention FROM tallied_twice;

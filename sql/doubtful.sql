-- The mentions that need a closer look: few or none, in a sound file. One with two pairs was tallied twice.
CREATE OR REPLACE TABLE doubtful AS
SELECT mention FROM scores WHERE score IS NULL
UNION SELECT mention FROM scores SEMI JOIN (FROM codes WHERE strlen(relation) > getvariable('longest')) USING (relation)
UNION SELECT mention FROM mentions WHERE doubtful
UNION SELECT mention FROM tallied_twice;

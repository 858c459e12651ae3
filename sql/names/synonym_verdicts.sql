-- The verdicts on names, with the KB's wherever no person has kept a name apart.
CREATE VIEW synonym_verdicts AS
WITH apart AS (SELECT unnest([name, other]) AS key FROM merge_verdicts WHERE kind = 'entity' AND NOT same)
FROM merge_verdicts
UNION ALL
SELECT 'entity', same_entities.key, kept, true, false, one.name, two.name
FROM same_entities JOIN entities one USING (key) JOIN entities two ON two.key = kept
WHERE same_entities.key NOT IN (FROM apart) AND kept NOT IN (FROM apart)
ORDER BY ALL;

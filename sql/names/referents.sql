-- All that is said in the documents that have one of the `referring` names.
CREATE TABLE referring_documents AS
WITH said AS (FROM placed_sightings WHERE document IS NOT NULL)
SELECT DISTINCT place, subject, object, sentence
FROM said
WHERE place IN (SELECT place FROM said WHERE subject IN (FROM referring) OR object IN (FROM referring))
ORDER BY ALL;

CREATE VIEW referent_types AS FROM node_types WHERE entity IN (SELECT unnest([subject, object]) FROM referring_documents);

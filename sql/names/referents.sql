-- All that is said in the documents that have one of the `referring` names.
CREATE TABLE referring_documents AS
SELECT DISTINCT id AS place, subject, object, sentence
FROM worded_sightings JOIN places USING (document)
WHERE document IN (SELECT document FROM sightings WHERE subject IN (FROM referring) OR object IN (FROM referring))
ORDER BY ALL;

CREATE VIEW referent_types AS FROM node_types WHERE entity IN (SELECT unnest([subject, object]) FROM referring_documents);

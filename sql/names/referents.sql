-- All that is said in the documents that have one of the `referring` names.
CREATE TABLE referring_documents AS
WITH said AS MATERIALIZED (
    SELECT file, mention, id AS place, subject, object
    FROM sighted_nodes JOIN places USING (document)
    WHERE document IN (SELECT document FROM sighted_nodes WHERE subject IN (FROM referring) OR object IN (FROM referring))
)
SELECT DISTINCT place, said.subject, said.object, sentence FROM said JOIN scores USING (file, mention)
ORDER BY ALL;

CREATE VIEW referent_types AS FROM node_types WHERE entity IN (SELECT unnest([subject, object]) FROM referring_documents);

-- What was `found` among the nodes, by name for people and by key for the mentions.
CREATE TABLE decisions AS
SELECT near, one.kind, one.key, two.key AS kept, one.name, two.name AS merged_into, places.document, reversed::BOOLEAN AS reversed,
    round(confidence, 3) AS confidence, reasons.text AS reason,
    s.name AS subject, r.name AS relation, s.key AS subject_key, r.key AS relation_key
FROM (SELECT *, if(of_relations, 'relation', 'entity') AS kind FROM found) found
JOIN reasons USING (reason)
JOIN nodes one ON (one.kind, one.id) = (found.kind, found.name)
JOIN nodes two ON (two.kind, two.id) = (found.kind, found.other)
LEFT JOIN places ON places.id = found.document
LEFT JOIN entity_nodes s ON s.id = found.subject
LEFT JOIN relation_nodes r ON r.id = found.relation;

CREATE VIEW names_in_use AS SELECT 'entity' AS kind, key FROM entities UNION ALL SELECT 'relation', key FROM relations;

CREATE TABLE merges AS FROM decisions SEMI JOIN names_in_use USING (kind, key) WHERE NOT near;

CREATE VIEW names AS
SELECT kind, name, merged_into, document, reversed, confidence, reason, subject, relation FROM merges
ORDER BY kind, merged_into, name, document, subject, relation;

CREATE VIEW near_merges AS
SELECT kind, name, merged_into, document, reversed, confidence, reason, subject, relation FROM decisions WHERE near
QUALIFY row_number() OVER (PARTITION BY kind, least(key, kept), greatest(key, kept) ORDER BY confidence DESC, key, reason, reversed) = 1
ORDER BY confidence DESC, kind, name, merged_into;

CREATE VIEW renames AS
SELECT kind, key, kept, merged_into AS spelling, reversed, document, subject_key AS subject, relation_key AS relation FROM merges ORDER BY ALL;

CREATE VIEW vague_names AS SELECT key FROM entity_nodes SEMI JOIN vague_nodes USING (id) ORDER BY key;

CREATE VIEW unused_verdicts AS
SELECT DISTINCT spelt
FROM merge_verdicts v ANTI JOIN names_in_use u ON u.kind = v.kind AND u.key = v.name ANTI JOIN names_in_use w ON w.kind = v.kind AND w.key = v.other
ORDER BY ALL LIMIT 10;

-- The candidates that contradict the KB and are likelier than not on their own mentions: the KB may be what is wrong.
CREATE TABLE corrections AS
SELECT s.name AS subject, r.name AS relation, o.name AS object, mentions, "constraint",
    rival_subject AS kb_subject, rival_relation AS kb_relation, rival_object AS kb_object
FROM kb_conflicts JOIN beliefs b USING (id) JOIN (SELECT id, mentions, status FROM standings) USING (id)
JOIN entities s ON s.id = subject JOIN relations r ON r.id = relation JOIN entities o ON o.id = object
WHERE status = 'pinned' OR (status = 'contradicts-kb' AND belief >= 0.5)
ORDER BY status <> 'pinned', belief DESC, b.id;

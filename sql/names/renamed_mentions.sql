-- A mention has one pair of entities, so all its rows go the way of its best one.
CREATE TABLE mention_documents AS
SELECT file, mention, min(document) AS document FROM scores
WHERE EXISTS (FROM renames WHERE document IS NOT NULL) AND (subject IN (SELECT key FROM renames) OR object IN (SELECT key FROM renames))
GROUP BY ALL;

CREATE VIEW placed_mentions AS FROM mentions LEFT JOIN mention_documents USING (file, mention);

CREATE TABLE moves AS
SELECT file, mention, new_subject, new_relation, new_object, turned, rows
FROM renamed(placed_mentions)
WHERE new_subject <> subject OR new_object <> object OR new_relation <> relation;

CREATE VIEW renamed_mentions AS
SELECT mentions.* REPLACE (
    coalesce(new_subject, subject) AS subject, coalesce(new_relation, relation) AS relation, coalesce(new_object, object) AS object
)
FROM mentions LEFT JOIN moves USING (file, mention);

CREATE VIEW moved_scores AS
SELECT t.* REPLACE (
    coalesce(new_subject, t.subject) AS subject, coalesce(r.kept, t.relation) AS relation, coalesce(new_object, t.object) AS object,
    if(turned, object_type, subject_type) AS subject_type, if(turned, object_type_score, subject_type_score) AS subject_type_score,
    if(turned, subject_type, object_type) AS object_type, if(turned, subject_type_score, object_type_score) AS object_type_score,
    if(coalesce(new_subject, r.kept) IS NULL, NULL, t.subject) AS stated_subject,
    if(coalesce(new_subject, r.kept) IS NULL, NULL, t.relation) AS stated_relation,
    if(coalesce(new_subject, r.kept) IS NULL, NULL, t.object) AS stated_object
)
FROM scores t LEFT JOIN moves USING (file, mention) LEFT JOIN (FROM renames WHERE kind = 'relation') r ON r.key = t.relation;

-- A person may have made one of two relations that a mention scores. The higher score stays.
CREATE TABLE doubled AS
SELECT file, mention, row, stated_relation FROM moved_scores
WHERE EXISTS (FROM renames WHERE kind = 'relation') AND relation IN (SELECT kept FROM renames WHERE kind = 'relation')
QUALIFY row_number() OVER (PARTITION BY file, mention, relation ORDER BY score DESC, stated_relation) > 1;

CREATE VIEW renamed_scores AS
FROM moved_scores t ANTI JOIN doubled d ON (d.file, d.mention, d.row) = (t.file, t.mention, t.row) AND d.stated_relation IS NOT DISTINCT FROM t.stated_relation;

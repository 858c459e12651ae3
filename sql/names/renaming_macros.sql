-- The rows of a table that has a triple and a document, with the triple under the names that are kept.
CREATE TABLE everywhere AS FROM renames WHERE kind = 'entity' AND document IS NULL AND subject IS NULL;

CREATE MACRO renamed(rows) AS TABLE
SELECT t.*, r.reversed IS TRUE AS turned,
    coalesce(local_s.kept, s.kept, t.subject) AS one, coalesce(local_o.kept, value.kept, o.kept, t.object) AS two,
    if(turned, two, one) AS new_subject, coalesce(r.kept, t.relation) AS new_relation, if(turned, one, two) AS new_object
FROM query_table(rows) t
LEFT JOIN everywhere s ON s.key = t.subject
LEFT JOIN everywhere o ON o.key = t.object
LEFT JOIN (FROM renames WHERE kind = 'relation') r ON r.key = t.relation
LEFT JOIN (FROM renames WHERE document IS NOT NULL) local_s ON local_s.key = t.subject AND local_s.document = t.document
LEFT JOIN (FROM renames WHERE document IS NOT NULL) local_o ON local_o.key = t.object AND local_o.document = t.document
LEFT JOIN (FROM renames WHERE subject IS NOT NULL) value
    ON value.key = coalesce(o.kept, t.object) AND value.subject = coalesce(s.kept, t.subject)
    AND value.relation = if(r.reversed, NULL, coalesce(r.kept, t.relation));

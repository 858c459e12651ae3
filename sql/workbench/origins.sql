-- The sources and documents that state each triple.
CREATE TABLE origins AS
SELECT DISTINCT n, source, document
FROM scores JOIN explained ON (subject, relation, object) = (subject_key, relation_key, object_key)
WHERE score > 0 AND score >= $floor AND coalesce(source, document) IS NOT NULL;

-- The KB's facts, and the name that each of its entities has in text. An IRI goes by its label, or its last part.
CREATE TABLE known AS
SELECT DISTINCT subject, relation, object FROM statements WHERE subject IS NOT NULL AND relation <> 'NA' AND object IS NOT NULL;

CREATE TABLE known_entities AS SELECT subject AS entity FROM known UNION SELECT object FROM known;

CREATE VIEW known_names AS
SELECT entity, coalesce(label, try(url_decode(nullif(regexp_extract(entity, '^https?://.*[/#](.+)', 1), ''))), entity), NULL
FROM known_entities LEFT JOIN kb_labels ON name = entity;

-- The KB's facts, and the name that each of its entities has in text. An IRI goes by its last part.
CREATE TABLE known AS
SELECT DISTINCT subject, relation, object FROM statements WHERE subject IS NOT NULL AND relation <> 'NA' AND object IS NOT NULL;

CREATE TABLE known_entities AS
SELECT entity,
    coalesce(try(url_decode(nullif(regexp_extract(entity, '^https?://.*[/#](.+)', 1), ''))), entity) AS name,
    NULL AS type
FROM (SELECT subject AS entity FROM known UNION SELECT object FROM known);

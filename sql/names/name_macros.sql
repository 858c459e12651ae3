-- The forms in which a KB's names meet the mentions' when they are not spelt alike.

-- `ns/m.0d060g`, `m.0d060g` and the dump's IRI as `/m/0d060g`. Any other name stays.
CREATE OR REPLACE MACRO freebase_name(name) AS
    CASE WHEN contains(name, '.') AND regexp_full_match(name,
        '<?(https?://rdf\.freebase\.com/ns/|/?ns[/:]|fb:)[\w .]+>?|/?[mg]\.[0-9a-z_ ]+|/?[a-z_]+(\.[a-z_][a-z0-9_ ]*){2,}')
    THEN '/' || replace(regexp_extract(name, '([\w .]+)>?$', 1), '.', '/') ELSE name END;

CREATE OR REPLACE MACRO is_iri(name) AS
    contains(name, ':') AND regexp_matches(name, '^<?([a-z]+://\S+|urn:\S+|(db[opr]|wdt?|schema|foaf|ex):\S+)$');

-- DBpedia's resources may have a slash in their names, as AC/DC does.
CREATE OR REPLACE MACRO last_part(iri) AS
    nullif(regexp_replace(trim(iri, '<>'), '^.*?/resource/|^.*#|^[a-z]+://.*/|^urn:.*:|^[a-z]+:', ''), '');

CREATE OR REPLACE MACRO short_name(name) AS
    CASE WHEN is_iri(freebase_name(name)) THEN coalesce(try(url_decode(last_part(name))), last_part(name), name)
    ELSE freebase_name(name) END;

-- Rows of text come from Python as JSON, which is much faster than a list of parameters.
CREATE OR REPLACE MACRO json_rows(json) AS TABLE SELECT unnest(from_json(json, '[["VARCHAR"]]')) AS cells;

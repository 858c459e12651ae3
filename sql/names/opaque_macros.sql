-- An IRI, a Freebase id, a UUID or a hash, or a code such as Q42 and CUST-00017. Apollo_11 is a name.
-- So that no list of patterns has to be complete, so is any one word in which letters run into three or more digits.
CREATE OR REPLACE MACRO is_opaque(name) AS
    NOT contains(name, ' ') AND (is_iri(name) OR (regexp_matches(name, '[A-Za-z]\d|\d[A-Za-z]') AND regexp_matches(name, '^[A-Za-z/#_](\D*\d){3}')) OR regexp_full_match(name,
        '/?[mg][./]\d\S+|_:\S+|[0-9a-fA-F-]{16,}|([A-Z]|[a-z]+)\d+([.~_]\d+)*|([A-Z]+|[a-z]+)([_:#]\d+|[-/]?\d{3,})|[A-Z][A-Z0-9]*(_[A-Z0-9]+)*_\d+'));

-- A path such as /people/person/nationality or per:title is a schema's name too.
CREATE OR REPLACE MACRO is_opaque_relation(name) AS is_opaque(name) OR regexp_full_match(name, '/\S+|\w+:\S+');

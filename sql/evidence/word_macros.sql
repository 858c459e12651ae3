-- A text as its words, in lower case and without accents.
CREATE MACRO words(text) AS trim(regexp_replace(lower(strip_accents(text)), '[^\pL\pN]+', ' ', 'g'));
CREATE MACRO letters(text) AS replace(words(text), ' ', '');
-- A name without its namespace, as in /people/person/nationality or per:title.
CREATE MACRO local_name(text) AS letters(regexp_extract(text, '[^/:#]*$'));

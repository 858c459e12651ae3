-- Macros that every connection has.

-- Sums of doubles depend on the order of their terms. Sums of whole units of 1e-12 do not.
CREATE MACRO units(x) AS (x * 1e12)::BIGINT;
CREATE MACRO from_units(x) AS x::DOUBLE / 1e12;

-- A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first.
-- The comparisons spare most cells the regular expression.
CREATE MACRO as_text(cell) AS
    CASE WHEN cell < 'A' AND regexp_matches(cell, '^''*[=+\-@\t\r]') THEN '''' || cell ELSE cell END;
CREATE MACRO from_text(cell) AS
    CASE WHEN starts_with(cell, '''') AND regexp_matches(cell, '^''+[=+\-@\t\r]') THEN cell[2:] ELSE cell END;

-- In [0, 1), and a function of the names alone, so that unrelated data never changes how a tie falls.
CREATE MACRO tie_break(subject, relation, object) AS
    md5_number_lower(concat_ws(chr(31), subject, relation, object)) / 2.0 ** 64;

-- A mention's relations rank by score, ties by name.
CREATE MACRO ranks_below_na(relation, score, na) AS
    units(na) > units(score) OR (units(na) = units(score) AND relation > 'NA');

-- A person's mark, or NULL if it is none that we know.
CREATE MACRO verdict(mark) AS CASE
    WHEN lower(mark) IN ('yes', 'y', 'true', 't', '1', '1.0', '1,0') THEN true
    WHEN lower(mark) IN ('no', 'n', 'false', 'f', '0', '0.0', '0,0') THEN false
END;

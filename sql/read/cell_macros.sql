-- Macros that clean a cell, and fold a name as --normalize does.

-- Most cells begin and end with a printable ASCII character, and testing that is five times as fast as trimming.
-- A letter and its accent are one character, however the file composes them.
CREATE OR REPLACE MACRO trimmed(cell) AS CASE
    WHEN ascii(cell) BETWEEN 33 AND 126 AND ascii(cell[-1]) BETWEEN 33 AND 126 THEN nfc_normalize(cell)
    ELSE nullif(trim(nfc_normalize(cell), ' ' || chr(9) || chr(10) || chr(13) || chr(160) || chr(8239) || chr(12288) || chr(65279)), '')
END;

-- A column of years with a gap in it is stored as floats, and 1990.0 is still 1990.
CREATE OR REPLACE MACRO number_text(number) AS regexp_replace(number::VARCHAR, '\.0$', '');

CREATE OR REPLACE MACRO decimal_point(cell) AS CASE
    WHEN contains(cell, ',') AND regexp_full_match(cell, '([+-]?\d*,\d+([eE][+-]?\d+)?\s*(%|;\s*|$))+')
        THEN replace(cell, ',', '.')
    ELSE cell
END;

CREATE OR REPLACE MACRO relation_or_na(name) AS CASE
    WHEN strlen(name) <= 20 AND contains('nNoOuU<[(_', name[1]) AND regexp_replace(lower(name), '[\s_<>\[\]()./-]', '', 'g') IN (
        'na', 'norelation', 'norel', 'norelationship', 'norelations', 'notrelated', 'nonrelation', 'none', 'null', 'nil', 'nota',
        'other', 'unrelated', 'noneoftheabove', 'notapplicable', 'norelationfound'
    ) THEN 'NA'
    ELSE name
END;

-- Quotes around a whole name go too: RDF literals keep theirs in many a gold set. A name of underscores alone stays.
CREATE OR REPLACE MACRO spaced(name) AS CASE
    WHEN strlen(name) = length(name) AND NOT regexp_matches(name, '^[ "]| $|  |[\t\n\r]') THEN name
    ELSE trim(regexp_replace(regexp_replace(nfc_normalize(name), '^"(.+)"$', '\1'), '[\s\p{Z}]+', ' ', 'g'))
END;
-- In Freebase's ids an underscore is a digit: m.015gr and m.015gr_ are two entities.
CREATE OR REPLACE MACRO folded(name) AS CASE
    WHEN regexp_matches(name, '^/?[mg][./][01][0-9a-z_]{2}') THEN name
    ELSE coalesce(nullif(spaced(replace(lower(name), '_', ' ')), ''), name)
END;

CREATE OR REPLACE MACRO empty_part(subject, relation, object) AS
    CASE WHEN subject IS NULL OR relation IS NULL OR object IS NULL THEN format(
        'the {} of ({}, {}, {}) is empty. Fill it in or delete the row.',
        CASE WHEN subject IS NULL THEN 'subject' WHEN relation IS NULL THEN 'relation' ELSE 'object' END,
        coalesce(subject[:60], ''), coalesce(relation[:60], ''), coalesce(object[:60], '')
    ) END;

CREATE OR REPLACE MACRO as_number(cell) AS
    coalesce(try_cast(cell AS DOUBLE), try_cast(regexp_extract(cell::VARCHAR, '^(.*)%$', 1) AS DOUBLE) / 100);

-- Nearly every score begins with "0.", and needs no cleaning.
CREATE OR REPLACE MACRO score_text(cell) AS if(starts_with(cell, '0.'), cell, decimal_point(trimmed(cell)));

-- Whether a column is mostly numbers, and not counts or positions.
CREATE OR REPLACE MACRO roughly(cell) AS if(starts_with(cell, '0.'), 0.5, as_number(score_text(cell)));
CREATE OR REPLACE MACRO holds_scores(cell, percent) AS
    count(roughly(cell)) * 2 >= count(nullif(cell, ''))
    AND (percent OR max(roughly(cell)) <= 1 OR bool_or(roughly(cell) <> floor(roughly(cell)))) IS NOT FALSE;

CREATE OR REPLACE MACRO nested_fault(cell) AS CASE
    WHEN starts_with(cell, '["') OR starts_with(cell, '{"') OR starts_with(cell, '[{"') OR cell IN ('[]', '{}')
    THEN format('{} is not one name. Write a record for each triple.', cell[:80])
END;

-- A spreadsheet takes 007 for 7, and writes a date its own way. A row's id holds the names that are open to that.
CREATE OR REPLACE MACRO is_fragile(name) AS
    length(name) <= 60 AND regexp_matches(name, '(?i)^(true|false)$|^[''=+\-@#]|^\PL*(\pL{1,9}\PL*)?\d\PL*(\pL{1,9}\PL*){0,2}$');

CREATE OR REPLACE MACRO kept_as(mark, name) AS CASE WHEN is_fragile(name) THEN '-' || mark || lower(hex(encode(name))) ELSE '' END;

CREATE OR REPLACE MACRO row_id(subject, relation, object) AS
    'r' || md5(concat_ws(chr(31), subject, relation, object))[:8] || kept_as('s', subject) || kept_as('p', relation) || kept_as('o', object);

CREATE OR REPLACE MACRO name_in(id, mark) AS
    nullif(try(decode(unhex(regexp_extract(id, '^r[0-9a-f]{8}.*-' || mark || '([0-9a-f]+)', 1)))), '');

-- The number that a cell shows, and half of its last digit. A spreadsheet keeps 15 digits.
CREATE OR REPLACE MACRO shown_number(cell) AS as_number(decimal_point(regexp_replace(cell, '^''|[$€£\s]|,(\d{3})\b', '\1', 'g')));
CREATE OR REPLACE MACRO rounding(cell) AS CASE
    WHEN regexp_matches(cell, '\d[eE][+-]\d') THEN 0.5 * 10.0 ** (
        try_cast(regexp_extract(cell, '[eE]([+-]\d+)', 1) AS INTEGER) - length(regexp_extract(cell, '[.,](\d+)', 1))
    )
    WHEN length(regexp_replace(cell, '\D', '', 'g')) >= 10 THEN abs(shown_number(cell)) * 1e-9
    ELSE 0
END;

CREATE OR REPLACE MACRO shown_days(cell) AS list_filter([
    try_strptime(cell, ['%Y-%m-%d', '%Y-%m-%d %H:%M:%S', '%Y/%m/%d', '%d-%b-%y', '%d-%b-%Y', '%d %B %Y', '%d %b %Y', '%B %d, %Y', '%b %d, %Y']),
    try_strptime(cell, ['%m/%d/%y', '%m/%d/%Y']),
    try_strptime(cell, ['%d/%m/%y', '%d/%m/%Y', '%d.%m.%y', '%d.%m.%Y', '%d-%m-%y', '%d-%m-%Y'])
], lambda day: day IS NOT NULL);
-- A year may have lost its century.
CREATE OR REPLACE MACRO day_marks(cell) AS list_transform(shown_days(cell), lambda day: strftime(day, '%y%m%d'));

-- Whether a spreadsheet could show `name` as `cell`. NULL where they are not of one kind.
CREATE OR REPLACE MACRO same_value(cell, name) AS CASE
    WHEN lower(name) IN ('true', 'false') AND lower(cell) IN ('true', 'false') THEN lower(cell) = lower(name)
    WHEN shown_number(cell) - shown_number(name) IS NOT NULL THEN abs(shown_number(cell) - shown_number(name)) <= rounding(cell)
    WHEN len(shown_days(cell)) > 0 AND len(shown_days(name)) > 0 THEN list_has_any(day_marks(cell), day_marks(name))
END;

-- A cell that holds another value, or plain words, was changed by a person, and stays.
CREATE OR REPLACE MACRO restored(cell, name) AS CASE
    WHEN name IS NULL OR cell = name THEN cell
    WHEN coalesce(
        same_value(cell, name),
        lower(name) IN ('true', 'false') AND cell = upper(cell) OR regexp_matches(cell, '^(#.*[!?A]|Err:\d+)$')
            OR len(shown_days(cell)) > 0 OR shown_number(cell) IS NOT NULL
            OR regexp_matches(cell, '^(\d\d?-\pL{3}|\pL{3}-\d\d|\d\d?:\d\d.*|\d+ \d+/\d+)$')
    ) THEN name
    ELSE cell
END;

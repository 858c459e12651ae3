-- Each triple's periods in days, from `start` up to but not including `stop`. A cell may list several, split by `;`.
CREATE OR REPLACE MACRO bound_text(cell) AS
    CASE WHEN lower(trim(cell)) NOT IN ('', 'present', 'now') THEN regexp_replace(trim(cell), '(\.0|[ T]\d\d:\d\d.*)$', '') END;
CREATE OR REPLACE MACRO first_day(bound) AS try_cast(CASE
    WHEN regexp_full_match(bound, '\d{3,4}') THEN bound || '-01-01'
    WHEN regexp_full_match(bound, '\d{4}-\d\d') THEN bound || '-01'
    WHEN regexp_full_match(bound, '\d{4}[-/]\d\d?[-/]\d\d?') THEN bound
END AS DATE);
CREATE OR REPLACE MACRO final_day(bound) AS CASE
    WHEN len(bound) <= 4 THEN make_date(year(first_day(bound)), 12, 31)
    WHEN len(bound) = 7 THEN last_day(first_day(bound))
    ELSE first_day(bound)
END;

CREATE OR REPLACE TABLE bounds AS
SELECT id, bound_text(since) AS valid_from, bound_text(until) AS valid_to, min((file, row)) AS place
FROM (SELECT *, unnest(string_split(valid_from, ';')) AS since, unnest(string_split(valid_to, ';')) AS until FROM dated)
WHERE coalesce(bound_text(since), bound_text(until)) IS NOT NULL
GROUP BY ALL;

CREATE OR REPLACE VIEW period_faults AS
SELECT format('{}, row {}: {}', place[1], place[2], fault)
FROM (
    SELECT place, CASE
        WHEN valid_from IS NOT NULL AND first_day(valid_from) IS NULL
            THEN format('valid_from is "{}". Write a year or a date, as 1997 or 1997-09-16.', valid_from)
        WHEN valid_to IS NOT NULL AND first_day(valid_to) IS NULL
            THEN format('valid_to is "{}". Write a year or a date, as 1997 or 1997-09-16.', valid_to)
        WHEN first_day(valid_from) > final_day(valid_to)
            THEN format('valid_from {} is after valid_to {}. Swap or correct them.', valid_from, valid_to)
    END AS fault
    FROM bounds
)
WHERE fault IS NOT NULL
ORDER BY ALL
LIMIT 5;

-- A period covers the days on which the fact surely held, so a handover within one year or day is no overlap.
-- A missing bound is open, unless another mention gives the same period with both bounds.
CREATE OR REPLACE VIEW periods AS
WITH closed AS (FROM bounds WHERE valid_from IS NOT NULL AND valid_to IS NOT NULL), fullest AS (
    FROM closed
    UNION ALL FROM (FROM bounds WHERE valid_to IS NULL) ANTI JOIN closed USING (id, valid_from)
    UNION ALL FROM (FROM bounds WHERE valid_from IS NULL) ANTI JOIN closed USING (id, valid_to)
)
SELECT id, valid_from, valid_to,
    coalesce(CASE WHEN brief THEN first_day(valid_from) ELSE final_day(valid_from) END - DATE '1970-01-01', -(2 ** 30))::INTEGER AS start,
    coalesce(CASE WHEN brief THEN greatest(final_day(valid_to), first_day(valid_from) + 1) ELSE first_day(valid_to) END - DATE '1970-01-01', 2 ** 30)::INTEGER AS stop
FROM (SELECT *, coalesce(final_day(valid_from) >= first_day(valid_to), false) AS brief FROM fullest)
ORDER BY id, start, stop, valid_from, valid_to;

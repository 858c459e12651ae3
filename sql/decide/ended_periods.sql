-- The periods, where a fact's open one ends at the next start of a fact in one of its unique slots.
CREATE VIEW ended_periods AS
WITH starts AS MATERIALIZED (
    -- By its first possible day, so that 2020 comes before 2020-06.
    SELECT id, start, start - CASE WHEN len(valid_from) <= 4 THEN 364 WHEN len(valid_from) = 7 THEN 27 ELSE 0 END AS first_day,
        valid_from, slot, CASE WHEN slot % 2 = 0 THEN subject ELSE object END AS entity
    FROM periods JOIN candidates USING (id) JOIN unique_slots ON slot // 2 = relation
    WHERE valid_from IS NOT NULL AND (status = 'pinned' OR id IN (SELECT id FROM chosen WHERE doubtful IS NOT TRUE))
), successors AS (
    SELECT a.id, a.start, arg_min(b.valid_from, (b.first_day, b.valid_from)) AS next_start
    FROM starts a ASOF JOIN starts b ON a.slot = b.slot AND a.entity = b.entity AND a.first_day < b.first_day
    WHERE a.id <> b.id
    GROUP BY a.id, a.start
)
SELECT periods.* REPLACE (coalesce(valid_to, next_start) AS valid_to) FROM periods LEFT JOIN successors USING (id, start) ORDER BY ALL;

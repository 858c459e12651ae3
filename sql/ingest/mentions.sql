-- Eq. 1: each mention's entropy, with its best relation and NA's score, which takes what the others leave.
-- `file` is given if there is only one, which spares reading the column. Unless `grouped`, each row is a mention.
CREATE OR REPLACE TABLE codes AS
SELECT relation, (relation <> 'NA')::BIGINT AS is_relation, is_relation * row_number() OVER (ORDER BY relation DESC) AS code,
    1::UBIGINT << (code % 64)::UBIGINT AS bit
FROM (SELECT DISTINCT relation FROM scores WHERE relation IS NOT NULL);

CREATE OR REPLACE VIEW measured AS
WITH parts AS NOT MATERIALIZED (
    SELECT
        coalesce($file::BIGINT, file) AS own_file, mention, subject, object,
        -- Score and relation in one integer, so that a plain max also breaks ties by name.
        units * is_relation * 4194304 + code AS best,
        units AS total,
        units * is_relation AS related,
        units(-score * ln(score + 1e-300)) * is_relation AS spread,
        CASE
            WHEN sentence IS NOT NULL THEN hash(source, document, sentence, valid_from, valid_to)
            WHEN $whole_texts THEN hash(file, source, coalesce(document, row::VARCHAR), valid_from, valid_to)
        END AS place,
        bit
    FROM (SELECT *, units(score) AS units FROM scores) JOIN codes USING (relation)
), tallies AS (
    -- Whole numbers this small add up exactly as doubles, and a third faster.
    -- With fewer bits than rows, a relation may be listed twice.
    SELECT own_file, mention, subject, object, max(best) AS best, sum(total::DOUBLE)::BIGINT AS total,
        sum(related::DOUBLE)::BIGINT AS related, sum(spread::DOUBLE)::BIGINT AS spread,
        min(place) AS place, bit_count(bit_or(bit)) AS bits, count(*)::INTEGER AS rows
    FROM parts
    WHERE $grouped
    GROUP BY ALL
    UNION ALL
    SELECT * EXCLUDE (bit), 1, 1 FROM parts WHERE NOT $grouped
)
SELECT
    own_file AS file, mention, subject, object, relation,
    if(relation IS NULL, NULL, from_units(best // 4194304)) AS score,
    from_units(greatest(total, units(1)) - related) AS na,
    from_units(spread) - na * ln(na + 1e-300) AS entropy,
    place, rows,
    bits < rows OR total > units(1.001) + rows OR strlen(subject) + strlen(object) > $longest AS suspect
FROM tallies LEFT JOIN (FROM codes WHERE code > 0) ON code = best % 4194304;

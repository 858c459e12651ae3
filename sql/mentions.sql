-- Eq. 1: each mention's entropy, with its best relation and NA's score, which takes what the others leave.
CREATE OR REPLACE TABLE file_relations AS
SELECT relation, (row_number() OVER (ORDER BY relation DESC))::INTEGER AS code
FROM (SELECT DISTINCT relation FROM scores WHERE relation <> 'NA');

-- Optional columns are stored only when a file has them.
CREATE OR REPLACE VIEW detailed AS
FROM scores UNION ALL BY NAME SELECT NULL::VARCHAR AS source, NULL::VARCHAR AS document, NULL::VARCHAR AS sentence WHERE false;

CREATE OR REPLACE VIEW tallies AS
SELECT
    mention, subject, object,
    count(*)::INTEGER AS rows,
    -- Score and relation in one integer, so that a plain max also breaks ties by name.
    max(units(score) * 4194304 + code) AS best,
    sum(units(score))::BIGINT AS total,
    sum(if(code IS NULL, 0, units(score)))::BIGINT AS related,
    sum(if(code IS NULL, 0, units(-score * ln(greatest(score, 1e-300)))))::BIGINT AS spread,
    -- Fewer bits than rows: a relation may be listed twice.
    bit_count(bit_or(1::UBIGINT << (coalesce(code, 0) % 64)::UBIGINT)) AS relations,
    min(CASE
        WHEN sentence IS NOT NULL THEN hash(source, document, sentence)
        WHEN getvariable('whole_texts') THEN hash(file, source, coalesce(document, row::VARCHAR))
    END) AS place
FROM detailed LEFT JOIN file_relations USING (relation)
GROUP BY mention, subject, object;

CREATE OR REPLACE VIEW measured AS
SELECT
    getvariable('file')::BIGINT AS file, mention, subject, object, relation,
    from_units(best // 4194304) AS score,
    from_units(greatest(total, units(1)) - related) AS na,
    from_units(spread) - CASE WHEN na > 0 THEN na * ln(na) ELSE 0 END AS entropy,
    place, rows,
    relations < rows OR total > units(1.001) + rows OR strlen(subject) + strlen(object) > getvariable('longest') AS doubtful
FROM tallies LEFT JOIN file_relations ON code = best % 4194304;

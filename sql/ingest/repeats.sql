-- The mentions that repeat another in one sentence of one source and document.
CREATE TABLE alike AS
FROM mentions WHERE place IS NOT NULL QUALIFY count(*) OVER (PARTITION BY place, subject, relation, object) > 1;

-- The surest one stays. Among equals their content decides, so that the order of the rows does not.
CREATE TABLE repeated AS
SELECT file, mention, rows
FROM alike JOIN (
    SELECT file, mention, bit_xor(hash(*COLUMNS(* EXCLUDE (file, row, mention, unscored)))) AS content
    FROM scores SEMI JOIN alike USING (file, mention)
    GROUP BY file, mention
) USING (file, mention)
QUALIFY row_number() OVER (
    PARTITION BY place, subject, relation, object ORDER BY score DESC, entropy, na, content, file, mention
) > 1;
CREATE VIEW repeats AS SELECT file, mention FROM repeated ORDER BY ALL;

CREATE VIEW files AS SELECT unnest($numbers)::BIGINT AS file, unnest($file_names) AS name;

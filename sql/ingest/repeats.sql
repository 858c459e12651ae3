-- The mentions that count for nothing, since they repeat others: as a whole table, as a whole response, or in one text.
CREATE TABLE files AS SELECT unnest($numbers)::BIGINT AS file, unnest($file_names) AS name;

-- However it is stored, a table has the same rows. Only files whose mentions agree are compared in full.
CREATE TABLE twins AS
SELECT file
FROM (SELECT file, sum(hash(subject, object, relation, score)) AS content FROM mentions WHERE len($numbers) > 1 GROUP BY file)
QUALIFY count(*) OVER (PARTITION BY content) > 1;

CREATE TABLE copies AS
SELECT file, first_value(file) OVER (PARTITION BY content ORDER BY name) AS original
FROM (
    SELECT file, sum(hash(
        greatest(mention, 0), lower(replace(extra, '"', '')), *COLUMNS(* EXCLUDE (file, row, mention, extra))
    )) AS content
    FROM scores SEMI JOIN twins USING (file)
    GROUP BY file
) JOIN files USING (file)
QUALIFY original <> file;

CREATE VIEW named_copies AS
SELECT copied.name, kept.name FROM copies JOIN files copied USING (file) JOIN files kept ON kept.file = original ORDER BY ALL;

-- An id alone may mean another text in another file. With the very same triples, it is the same response.
CREATE TABLE responses_again AS
WITH answered AS NOT MATERIALIZED (
    FROM scores SEMI JOIN (FROM mentions WHERE place IS NOT NULL) USING (file, mention)
    WHERE len($numbers) > 1 AND sentence IS NULL AND document IS NOT NULL
), again AS (
    SELECT file, source, document
    FROM (
        SELECT file, source, document, sum(DISTINCT hash(subject, relation, object, score, valid_from, valid_to)) AS content
        FROM answered ANTI JOIN copies USING (file)
        GROUP BY ALL
    )
    QUALIFY row_number() OVER (PARTITION BY source, document, content ORDER BY file) > 1
)
SELECT DISTINCT file, mention
FROM answered SEMI JOIN again
    ON (again.file, again.document) = (answered.file, answered.document) AND again.source IS NOT DISTINCT FROM answered.source;

-- Counting hashes spares the window all but the few mentions that it is after.
CREATE TABLE seen_twice AS
SELECT hash(place, subject, relation, object) FROM mentions WHERE place IS NOT NULL GROUP BY ALL HAVING count(*) > 1;

CREATE TABLE alike AS
FROM mentions ANTI JOIN copies USING (file) ANTI JOIN responses_again USING (file, mention)
WHERE place IS NOT NULL AND hash(place, subject, relation, object) IN (FROM seen_twice)
QUALIFY count(*) OVER (PARTITION BY place, subject, relation, object) > 1;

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
INSERT INTO repeated SELECT file, mention, rows FROM mentions SEMI JOIN copies USING (file);
INSERT INTO repeated SELECT file, mention, rows FROM mentions SEMI JOIN responses_again USING (file, mention);

CREATE VIEW repeats AS SELECT file, mention FROM repeated ORDER BY ALL;

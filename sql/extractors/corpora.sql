-- Label each mention from the KB, split by pair and sample NA. A pair's draws depend on its names and the seed alone.
CREATE MACRO draw(purpose, one, other) AS tie_break(one, purpose || $seed, other);

-- A pair and its reverse go to one split, since either gives the other away.
CREATE MACRO is_held_out(one, other) AS draw('split', least(one, other), greatest(one, other)) < $test_share;

CREATE VIEW corpus AS
SELECT row_number() OVER () AS line, *, h.id AS subject, t.id AS object
FROM read_json($corpus, format = 'newline_delimited', hive_partitioning = false, columns = {
    text: 'VARCHAR',
    h: 'STRUCT(id VARCHAR, name VARCHAR, pos INTEGER[], type VARCHAR)',
    t: 'STRUCT(id VARCHAR, name VARCHAR, pos INTEGER[], type VARCHAR)',
    document: 'VARCHAR'
});

CREATE TABLE labelled AS
SELECT subject, object, coalesce(relation, 'NA') AS relation, mentions, is_held_out(subject, object) AS held_out
FROM (SELECT subject, object, count(*) AS mentions FROM corpus GROUP BY ALL) LEFT JOIN known USING (subject, object);

-- The KB's silence is evidence only about entities that it knows.
CREATE TABLE worded AS
SELECT line, subject, object, relation,
    hash(h.pos[1] < t.pos[1], trim(lower(text[least(h.pos[2], t.pos[2]) + 1 : greatest(h.pos[1], t.pos[1])]))) AS wording
FROM corpus JOIN labelled USING (subject, object)
WHERE NOT held_out AND subject IN (FROM known_entities) AND object IN (FROM known_entities);

-- A wording that mostly goes with one relation states it, also of a pair that the KB lacks. Taught as NA, such a pair
-- would be lost, and it is just what the user is looking for.
CREATE TABLE telling AS
SELECT wording
FROM (SELECT wording, relation, count(DISTINCT (subject, object)) AS pairs FROM worded GROUP BY ALL)
GROUP BY ALL
HAVING max(pairs) FILTER (relation <> 'NA') >= greatest(3, 2 * max(pairs) FILTER (relation = 'NA'));

CREATE TABLE teachable AS FROM worded WHERE relation <> 'NA' OR wording NOT IN (FROM telling);

-- NA pairs are drawn whole, up to the ratio.
CREATE TABLE trained_on AS
FROM (SELECT subject, object, relation, count(*) AS mentions FROM teachable GROUP BY ALL)
QUALIFY relation <> 'NA' OR
    sum(mentions) OVER (PARTITION BY relation ORDER BY draw('sample', subject, object)) - mentions
    < $na_ratio * sum(mentions) FILTER (relation <> 'NA') OVER ();

CREATE VIEW train AS
SELECT text, h, t, relation, document
FROM teachable SEMI JOIN trained_on USING (subject, object) JOIN corpus USING (line)
ORDER BY line, relation;

CREATE VIEW test AS
SELECT text, h, t, relation, document FROM corpus JOIN labelled USING (subject, object) WHERE held_out ORDER BY line, relation;

CREATE VIEW train_kb AS FROM known WHERE NOT is_held_out(subject, object) ORDER BY ALL;

CREATE VIEW test_gold AS SELECT subject, relation, object FROM labelled WHERE held_out AND relation <> 'NA' ORDER BY ALL;

CREATE VIEW counts AS
SELECT
    (SELECT sum(mentions) FROM (SELECT DISTINCT subject, object, mentions FROM labelled)) AS mentions,
    (SELECT sum(mentions) FROM trained_on) AS train_lines,
    (SELECT count(*) FROM trained_on WHERE relation <> 'NA') AS train_facts,
    (SELECT coalesce(sum(mentions), 0) FROM labelled WHERE held_out) AS test_lines,
    (SELECT count(*) FROM test_gold) AS test_facts;

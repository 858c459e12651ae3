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

-- The KB's silence is evidence only about entities that it knows. Their NA pairs are drawn whole, up to the ratio.
CREATE TABLE trained_on AS
FROM labelled
WHERE NOT held_out AND subject IN (FROM known_entities) AND object IN (FROM known_entities)
QUALIFY relation <> 'NA' OR
    sum(mentions) OVER (PARTITION BY relation ORDER BY draw('sample', subject, object)) - mentions
    < $na_ratio * sum(mentions) FILTER (relation <> 'NA') OVER ();

CREATE VIEW train AS
SELECT text, h, t, relation, document FROM corpus JOIN trained_on USING (subject, object) ORDER BY line, relation;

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

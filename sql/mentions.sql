-- Eq. 1: each mention's entropy, with its best relation and NA's score, which takes what the others leave.
CREATE TABLE file_relations AS
SELECT relation, (row_number() OVER (ORDER BY relation DESC))::INTEGER AS code
FROM (SELECT DISTINCT relation FROM scores WHERE relation <> 'NA');

-- Optional columns are stored only when a file has them.
CREATE VIEW detailed AS
FROM scores UNION ALL BY NAME SELECT NULL::VARCHAR AS source, NULL::VARCHAR AS document, NULL::VARCHAR AS sentence WHERE false;

CREATE TABLE tallies AS
SELECT
    mention,
    any_value(subject) AS subject,
    any_value(object) AS object,
    count(*)::INTEGER AS rows,
    -- Score and relation in one integer, so that a plain max also breaks ties by name.
    max(units(score) * 4194304 + code) AS best,
    sum(units(score))::BIGINT AS total,
    coalesce(sum(units(score)) FILTER (code IS NOT NULL), 0)::BIGINT AS related,
    coalesce(sum(units(-score * ln(greatest(score, 1e-300)))) FILTER (code IS NOT NULL), 0)::BIGINT AS spread,
    min(CASE WHEN sentence IS NOT NULL THEN hash(source, document, sentence) END) AS place,
    min(hash(subject, object)) <> max(hash(subject, object)) OR total > units(1.001) + rows AS faulty
FROM detailed LEFT JOIN file_relations USING (relation)
GROUP BY mention;

CREATE VIEW mentions AS
SELECT
    getvariable('file')::BIGINT AS file, mention, subject, object, relation,
    from_units(best // 4194304) AS score,
    from_units(greatest(total, units(1)) - related) AS na,
    from_units(spread) - CASE WHEN na > 0 THEN na * ln(na) ELSE 0 END AS entropy,
    place
FROM tallies LEFT JOIN file_relations ON code = best % 4194304;

CREATE VIEW mention_faults AS
SELECT max(row), CASE
    WHEN count(DISTINCT (subject, object)) > 1
        THEN format('mention_id {} has two pairs. Give each pair an id of its own.', any_value(mention_id))
    ELSE format('the scores of mention_id {} sum to {:g}, more than 1.', any_value(mention_id), sum(score))
END
FROM score_rows SEMI JOIN (FROM tallies WHERE faulty) USING (mention)
GROUP BY mention;

-- What a fact has in common with others, so that a judgement of one says something of the rest. Each trait can have an
-- intercept of its own, and `spread` is how large that is expected to be.
-- "12 May 1990" has the shape "0 a 0".
CREATE OR REPLACE MACRO shape(name) AS regexp_replace(regexp_replace(name, '\pL+', 'a', 'g'), '\pN+', '0', 'g');

CREATE OR REPLACE VIEW traits AS
WITH shaped AS MATERIALIZED (
    SELECT id, key, shape(key) AS shape, (4 ** floor(log(4, triples)))::BIGINT || '+' AS triples_from
    FROM (SELECT id, count(*) AS triples FROM (SELECT unnest([subject, object]) AS id FROM triples) GROUP BY id)
    JOIN entities USING (id)
)
SELECT t.id, unnest([
    {kind: 'relation', key: r.key, spread: 1.0},
    {kind: 'subject', key: s.key, spread: 0.6},
    {kind: 'object', key: o.key, spread: 0.6},
    {kind: 'relation and subject', key: r.key || ' | ' || s.key, spread: 0.8},
    {kind: 'relation and object', key: r.key || ' | ' || o.key, spread: 0.8},
    {kind: 'triples of subject', key: s.triples_from, spread: 0.6},
    {kind: 'triples of object', key: o.triples_from, spread: 0.6},
    {kind: 'subject shape', key: s.shape, spread: 0.6},
    {kind: 'object shape', key: o.shape, spread: 0.6},
    {kind: 'relation and object shape', key: r.key || ' | ' || o.shape, spread: 0.6}
], recursive := true)
FROM triples t JOIN shaped s ON s.id = subject JOIN relations r ON r.id = relation JOIN shaped o ON o.id = object
UNION ALL
SELECT id, 'source', source, 1.0 FROM votes WHERE source IS NOT NULL;

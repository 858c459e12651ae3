-- The terms that come from a triple's own mentions, with those of its other spellings.
CREATE VIEW counted AS
SELECT heard.* REPLACE (coalesce(pooled_into, id) AS id, CASE WHEN getvariable('votes') THEN source END AS source),
    coalesce(heard.source, file::VARCHAR) AS origin
FROM heard LEFT JOIN pooled USING (id);

-- n equal scores in one document count as √n.
CREATE TABLE support AS
WITH by_document AS (
    SELECT id, source, max(score) AS peak, from_units(sum(units(score))) AS total,
        CASE WHEN document IS NOT NULL AND getvariable('votes') THEN sqrt(peak * total) ELSE total END AS damped
    FROM counted
    GROUP BY id, source, document
)
SELECT id, source, max(peak) AS peak, sum(units(total)) AS total, from_units(sum(units(damped))) AS damped
FROM by_document
GROUP BY ALL;

SET VARIABLE several = (SELECT count(*) > 1 FROM (SELECT DISTINCT source FROM support));

-- Sources whose scores vary as much within each as among all are outlets read by one extractor: their scores compare.
SET VARIABLE comparable = (
    SELECT NOT getvariable('several') OR coalesce(
        sum(freedom) >= 30 AND sum(freedom * spread) / sum(freedom) > 0.9 * (SELECT var_samp(peak) FROM support) + 1e-9, false
    )
    FROM (SELECT count(*) - 1 AS freedom, var_samp(peak) AS spread FROM support GROUP BY source)
);

-- A source weighs by how many others give its triples, against the mean source. Twenty imagined triples of the mean
-- source keep a small one from an extreme.
CREATE TABLE source_weights AS
WITH agreeing AS MATERIALIZED (
    SELECT source, count(*) AS triples, sum(others) AS others
    FROM (SELECT source, count(*) OVER (PARTITION BY id) - 1 AS others FROM support WHERE getvariable('several'))
    GROUP BY source
), usual AS (
    SELECT from_units(sum(units(others / triples))) / count(*) + 0.01 AS rate FROM agreeing
)
SELECT source, triples, (others / rate + 0.01 * triples / rate + 20) / (triples + 20) AS weight FROM agreeing, usual;

-- Sources' scores are on scales of their own, so a vote goes by its percentile. In a small source the score has a say.
CREATE TABLE votes AS
SELECT id, source, weight * (0.5 + (triples * percentile + 5 * peak) / (triples + 5)) AS vote
FROM (
    SELECT *, (rank() OVER by_score - 1 + count(*) OVER by_score) / 2 / count(*) OVER (PARTITION BY source) AS percentile
    FROM support
    WHERE getvariable('several')
    WINDOW by_score AS (PARTITION BY source ORDER BY peak)
) ranked
JOIN (SELECT * RENAME (source AS voter) FROM source_weights) ON voter IS NOT DISTINCT FROM source;

CREATE TABLE in_text AS
SELECT id, subject, object, unscored, source, document, sentence
FROM counted
WHERE getvariable('screen') AND (sentence IS NOT NULL OR (unscored AND document IS NOT NULL));

-- Unscored triples share their response's evidence once there are more than three, or one for every 100 characters.
-- Without the text, that is done only for a lone source whose responses are mostly as short as a sentence's.
CREATE TABLE responses AS
WITH answered AS (
    SELECT list(DISTINCT id) AS ids, len(ids) / greatest(3, length(sentence) / 100) AS load, sentence
    FROM in_text
    WHERE unscored
    GROUP BY source, document, sentence
    QUALIFY sentence IS NOT NULL OR (NOT getvariable('several') AND quantile_disc(len(ids), 0.5) OVER () <= 6)
)
SELECT id, min(ln(greatest(load, 1))) AS crowding FROM (SELECT unnest(ids) AS id, load FROM answered) GROUP BY id;

-- 0 if the text has one of the names, up to 1 if it has none of their words. "Paris (city)" is sought as Paris.
CREATE MACRO absence(names, text) AS list_min([
    CASE WHEN contains(text, name) THEN 0
    ELSE 1 - 0.4 * list_avg([contains(text, ' ' || word)::INTEGER FOR word IN string_split(name, ' ')]) END
    FOR name IN names
]);

CREATE VIEW IF NOT EXISTS aliases AS SELECT '' AS kind, '' AS alias, '' AS name WHERE false;

CREATE TABLE grounded AS
WITH sought AS MATERIALIZED (
    SELECT id, list(DISTINCT words(regexp_replace(spelling, '(.)\(.*', '\1'))) FILTER (spelling IS NOT NULL) AS names
    FROM (
        SELECT id, unnest([e.name, label, alias]) AS spelling
        FROM (FROM entities UNION ALL BY NAME SELECT NULL::VARCHAR AS label WHERE false) e
        LEFT JOIN (FROM aliases WHERE kind = 'entity') a ON words(a.name) = words(e.name)
        WHERE id IN (SELECT unnest([subject, object]) FROM in_text WHERE sentence IS NOT NULL)
    )
    GROUP BY id
), texts AS (
    SELECT sentence, ' ' || words(sentence) AS text FROM (SELECT DISTINCT sentence FROM in_text)
)
-- A model that scores its triples was given their names, often linked to others than the text's, so it gets off lightly.
SELECT in_text.id, min(absence(s.names, text) + absence(o.names, text)) / 2 AS absent,
    CASE WHEN bool_and(unscored) THEN absent ELSE absent / 4 END AS discount
FROM in_text JOIN texts USING (sentence) JOIN sought s ON s.id = subject JOIN sought o ON o.id = object
GROUP BY ALL;

CREATE VIEW own_terms AS
WITH summed AS (
    SELECT id, least(greatest(max(peak), 0.01), 0.99) AS best, from_units(sum(total)) AS total, max(damped / peak) AS times
    FROM support
    GROUP BY id
), pair_mentions AS (
    SELECT s.id AS subject, o.id AS object, count(*) AS heard
    FROM (FROM mentions ANTI JOIN repeats USING (file, mention)) m
    JOIN entities s ON s.key = m.subject JOIN entities o ON o.key = m.object
    WHERE getvariable('comparable')
    GROUP BY ALL
), voted AS (
    SELECT id, from_units(sum(units(vote))) AS vote FROM votes GROUP BY id
), origins AS (
    SELECT id, count(DISTINCT origin) AS sources FROM counted WHERE getvariable('min_sources') > 1 GROUP BY id
), respelt AS (
    SELECT pooled_into AS id, string_agg(name, ' | ' ORDER BY name) AS spellings, sum(mentions) AS more
    FROM pooled JOIN triples t USING (id) JOIN entities e ON e.id = t.object
    GROUP BY ALL
)
SELECT
    id, subject, relation, object, (mentions + coalesce(more, 0))::INTEGER AS mentions, redundancy_score,
    CASE
        WHEN status IN ('pinned', 'vetoed') THEN status
        WHEN id NOT IN (SELECT id FROM listed) THEN 'unlisted'
        WHEN reason IS NOT NULL THEN reason
        WHEN pooled_into IS NOT NULL THEN 'pooled'
        WHEN sources < getvariable('min_sources') THEN 'few-sources'
        ELSE status
    END AS status,
    -- Whether it would be weighed, were it not for a label.
    triples.mentions > 0 AND id IN (SELECT id FROM listed) AND reason IS NULL AND pooled_into IS NULL
        AND coalesce(sources >= getvariable('min_sources'), true) AS eligible,
    pooled_into AS beaten_by, spellings, note,
    coalesce(CASE WHEN getvariable('comparable') THEN ln(best / (1 - best)) END, 0) AS confidence,
    -- Among several sources, no number of repeats is worth a second vote.
    coalesce(CASE WHEN getvariable('several') THEN 0.5 * (1 - 1 / times) ELSE ln(times) END, 0) AS repeats,
    coalesce(ln(CASE WHEN total > 0 THEN total / greatest(heard, total) END) * sign(heard), 0) AS consistency,
    coalesce(ln(vote) - 0.5, 0) AS votes,
    -coalesce(crowding, 0) AS response,
    -- Names that are hardly ever in their sentences are identifiers.
    -coalesce(discount * (SELECT sum(units(absent)) < units(0.9) * count(*)::HUGEINT FROM grounded)::INTEGER, 0) AS grounding,
    -(subject = object)::INTEGER AS self_loop
FROM triples
LEFT JOIN summed USING (id)
LEFT JOIN pair_mentions USING (subject, object)
LEFT JOIN voted USING (id)
LEFT JOIN origins USING (id)
LEFT JOIN responses USING (id)
LEFT JOIN grounded USING (id)
LEFT JOIN screened USING (id)
LEFT JOIN pooled USING (id)
LEFT JOIN respelt USING (id)
ORDER BY id;

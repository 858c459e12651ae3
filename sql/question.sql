-- The triples that a question is about. An entity without an object may be at either end.
CREATE MACRO is_asked(s, r, o, subject, relation, object) AS
    (relation IS NULL OR r = relation) AND CASE WHEN object IS NULL THEN s = subject OR o = subject ELSE s = subject AND o = object END;

CREATE TABLE decided AS
FROM (FROM facts UNION ALL BY NAME FROM rejected)
WHERE is_asked(subject, relation, object, getvariable('names')[1], getvariable('names')[2], getvariable('names')[3]);

-- What mentions score but never made a candidate. For an entity alone, that would be nearly every relation.
CREATE TABLE scored AS
SELECT subject, relation, object, max(score) AS best_score
FROM scores ANTI JOIN repeats USING (file, mention)
WHERE relation = getvariable('keys')[2] AND score > 0
    AND is_asked(subject, relation, object, getvariable('keys')[1], getvariable('keys')[2], getvariable('keys')[3])
GROUP BY ALL;

CREATE TABLE matches AS
FROM decided UNION ALL BY NAME
FROM (
    SELECT s.name AS subject, r.name AS relation, o.name AS object, 'unlisted' AS reason, best_score
    FROM scored JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object
) ANTI JOIN decided USING (subject, relation, object);

-- Kept, then rejected, then never a candidate; the strongest first, up to a limit for each.
CREATE VIEW picked AS
SELECT row_number() OVER (ORDER BY verdict, place) AS n, * EXCLUDE (verdict, place)
FROM (
    SELECT *, CASE WHEN reason IS NULL THEN 0 WHEN reason = 'unlisted' THEN 2 ELSE 1 END AS verdict,
        row_number() OVER (
            PARTITION BY verdict ORDER BY rank, best_score DESC, redundancy_score DESC, mentions DESC, subject, relation, object
        ) AS place
    FROM matches
)
WHERE place <= getvariable('most');

-- What a triple's own scores say of it.
CREATE VIEW score_terms AS
WITH summed AS (
    SELECT id, least(greatest(max(peak), 0.01), 0.99) AS best, from_units(sum(total)) AS total, greatest(max(damped / peak), 1) AS times,
        from_units(sum(units(ln(greatest(damped / peak, 1))))) / $sources AS shared_repeats
    FROM support
    GROUP BY id
), pair_mentions AS (
    -- By hash, which spares every mention the two joins to its entities' ids.
    SELECT hash(hash(subject), hash(object)) AS pair, count(*) AS of_pair
    FROM mentions ANTI JOIN repeats USING (file, mention)
    WHERE $comparable AND $scored
    GROUP BY ALL
), paired AS (
    SELECT t.id, subject, object, hash(s.hashed, o.hashed) AS pair
    FROM standings t
    JOIN (SELECT id, hash(key) AS hashed FROM entities) s ON s.id = subject JOIN (SELECT id, hash(key) AS hashed FROM entities) o ON o.id = object
)
SELECT id,
    CASE WHEN $comparable THEN ln(best / (1 - best)) END AS confidence,
    -- Repeats count as far as all the sources have them. One source's alone are not worth a second vote.
    greatest(shared_repeats, CASE WHEN $sources > 1 THEN 0.5 * (1 - 1 / times) END) AS repeats,
    ln(CASE WHEN total > 0 THEN total / greatest(of_pair, total) END) * sign(of_pair) AS consistency,
    -(subject = object)::INTEGER AS self_loop
FROM paired LEFT JOIN summed USING (id) LEFT JOIN pair_mentions USING (pair);

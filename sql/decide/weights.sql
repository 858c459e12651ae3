-- Eq. 6: weight = LC(s, r) + LC(o, r) + LC(s, o) + the sum of r's scores over the mentions of (s, o).
CREATE TABLE end_likelihoods AS
WITH summed AS MATERIALIZED (SELECT side, entity, relation, from_units(sum(total)) AS total FROM end_sums GROUP BY ALL)
SELECT side, entity, one.relation, one.total / greatest(every.total, 1e-12) AS likelihood
FROM summed one JOIN (FROM summed WHERE relation = -1) every USING (side, entity)
WHERE one.relation >= 0;

CREATE VIEW weights AS
SELECT t.id, s.likelihood + o.likelihood + related + total AS weight,
    {subject_likelihood: s.likelihood, object_likelihood: o.likelihood, pair_likelihood: related, score_sum: total} AS terms
FROM triples t
JOIN (SELECT id, from_units(max(related)) AS related, from_units(sum(total)) AS total FROM pair_sums GROUP BY id) USING (id)
JOIN end_likelihoods s ON s.side = 'S' AND s.entity = t.subject AND s.relation = t.relation
JOIN end_likelihoods o ON o.side = 'O' AND o.entity = t.object AND o.relation = t.relation;

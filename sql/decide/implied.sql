-- The candidates, with the facts that accepted ones imply by a near-certain rule and that nothing has judged yet.
-- The extractor passed over such a fact, so its chance is less than that at the cut.
CREATE TABLE implications AS
WITH concluded AS (
    SELECT c.id AS premise_id, CASE WHEN reversed THEN object ELSE subject END AS subject, conclusion AS relation,
        CASE WHEN reversed THEN subject ELSE object END AS object, confidence,
        1 / (1 + exp(-$cut)) * confidence * CASE WHEN status = 'pinned' THEN 1 ELSE 1 - exp(-weight) END AS chance
    FROM (FROM candidates ANTI JOIN periods USING (id)) c JOIN mined_rules ON premise = relation
    WHERE confidence >= $sure AND (status = 'pinned' OR c.id IN (SELECT id FROM chosen)) AND c.subject <> c.object
), vetoed AS (
    SELECT s.id AS subject, r.id AS relation, o.id AS object
    FROM labels JOIN entities s ON s.key = subject JOIN relations r ON r.key = relation JOIN entities o ON o.key = object
)
FROM concluded
ANTI JOIN vetoed USING (subject, relation, object)
ANTI JOIN (FROM candidates WHERE status <> 'unlisted') USING (subject, relation, object)
QUALIFY row_number() OVER (PARTITION BY subject, relation, object ORDER BY chance DESC, premise_id, confidence DESC) = 1;

CREATE TABLE implied AS
SELECT
    coalesce(
        same.id, (SELECT count(*) FROM candidates) + count(*) FILTER (same.id IS NULL) OVER (ORDER BY i.subject, i.relation, i.object) - 1
    )::INTEGER AS id,
    i.subject, i.relation, i.object, coalesce(same.mentions, 0) AS mentions, coalesce(same.redundancy_score, 0) AS redundancy_score,
    false AS overrules, 'doubtful' AS status, -ln(1 - chance) + 1e-6 AS weight, ln(chance / (1 - chance)) AS log_odds,
    {implied: ln(chance / (1 - chance))} AS terms, round(chance, 9) AS probability, true AS implied,
    format('no mention states it; implied by ({}, {}, {}), as in {:.0f}% of such facts in the KB', s.name, r.name, o.name, 100 * confidence) AS note
FROM implications i
LEFT JOIN candidates same USING (subject, relation, object)
JOIN candidates p ON p.id = premise_id
JOIN entities s ON s.id = p.subject JOIN relations r ON r.id = p.relation JOIN entities o ON o.id = p.object;

CREATE TABLE extended AS FROM candidates ANTI JOIN implied USING (id) UNION ALL BY NAME FROM implied;

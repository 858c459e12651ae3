-- What each source says of each triple. n equal scores in one document count as √n, and a mention counts for less the
-- more its sentence lacks of the names, against the triple's best mention.
CREATE TABLE support AS
WITH credited AS (
    SELECT id, CASE WHEN $votes THEN source END AS source, document, subject, score, unscored,
        exp(-4 * coalesce(absent - least_absent, 0)) AS credit
    FROM grounded_attestations LEFT JOIN (SELECT id, min(absent) AS least_absent FROM quotations GROUP BY id) USING (id)
), by_document AS (
    SELECT id, source, max(score) AS peak, max(credit) AS best_credit, bool_and(unscored) AS unscored,
        if(document IS NULL, hash(any_value(subject)), hash(document)) AS topic, from_units(sum(units(score * credit))) AS total,
        CASE WHEN document IS NOT NULL AND $votes THEN sqrt(peak * best_credit * total) ELSE total END AS damped
    FROM credited
    GROUP BY id, source, document
)
-- A source has a say on a `topic`: a document that it read or, without documents, a subject that it speaks of.
SELECT id, source, min(topic) AS topic, max(peak) AS peak, max(best_credit) AS credit, bool_and(unscored) AS unscored,
    sum(units(total))::DECIMAL(38) AS total, from_units(sum(units(damped))) AS damped
FROM by_document
GROUP BY ALL;

-- What each source says of each triple, with what it says of the triple's other spellings.
CREATE VIEW pooled_attestations AS
SELECT attestations.* REPLACE (coalesce(pooled_into, id) AS id, CASE WHEN $votes THEN source END AS source),
    coalesce(attestations.source, file::VARCHAR) AS origin
FROM attestations LEFT JOIN pooled USING (id);

-- n equal scores in one document count as √n.
CREATE TABLE support AS
WITH by_document AS (
    SELECT id, source, max(score) AS peak, from_units(sum(units(score))) AS total,
        CASE WHEN document IS NOT NULL AND $votes THEN sqrt(peak * total) ELSE total END AS damped
    FROM pooled_attestations
    GROUP BY id, source, document
)
SELECT id, source, max(peak) AS peak, sum(units(total))::DECIMAL(38) AS total, from_units(sum(units(damped))) AS damped
FROM by_document
GROUP BY ALL;

CREATE TABLE quotations AS
SELECT id, subject, object, unscored, source, document, sentence
FROM pooled_attestations
WHERE $screen AND (sentence IS NOT NULL OR (unscored AND document IS NOT NULL));

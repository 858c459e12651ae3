-- The KB's dated rows, where a date can matter, numbered by fact.
CREATE TABLE dated AS
SELECT *, dense_rank() OVER (ORDER BY subject, relation, object) AS id
FROM kb_dates SEMI JOIN (FROM constraints WHERE origin = 'declared' AND ends_with(kind, 'unique')) USING (relation);

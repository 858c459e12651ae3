-- Any file of triples as ranked facts: by `rank`, else by `score`, else all tied. A row with neither comes last.
CREATE TABLE ordered_rows AS
SELECT row, subject, relation, object, given, try_cast(given AS DOUBLE) AS number
FROM (SELECT *, CASE $ranked_by WHEN 'rank' THEN rank::VARCHAR ELSE score::VARCHAR END AS given FROM triples_read);

CREATE VIEW facts AS
SELECT subject, relation, object, coalesce(CASE $ranked_by WHEN 'rank' THEN number ELSE -number END, 'inf') AS rank
FROM ordered_rows;

CREATE VIEW order_faults AS
SELECT row, format('the {} "{}" is not a number. Correct it or leave it blank.', $ranked_by, given)
FROM ordered_rows
WHERE given IS NOT NULL AND (number IS NULL OR isnan(number));

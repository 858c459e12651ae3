-- The candidates, once those that fell with the rest of their n-ary fact are out.
CREATE VIEW whole_candidates AS
SELECT * REPLACE (CASE WHEN id IN (FROM incomplete) THEN 'incomplete' ELSE status END AS status) FROM candidates ORDER BY id;

-- The triples that the report may hold, and the first of them, which it may explain.
CREATE TABLE short_rows AS FROM listed;

CREATE TABLE picked AS SELECT * EXCLUDE (phrase, rule) FROM short_rows WHERE n // 3 <= $explained;

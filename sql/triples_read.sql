-- The triples of `raw` that state a relation, and the rows that are not triples.
CREATE OR REPLACE VIEW triples_read AS
SELECT * REPLACE (from_text(subject) AS subject, from_text(relation) AS relation, from_text(object) AS object)
FROM raw
WHERE relation <> 'NA';

CREATE OR REPLACE VIEW triple_faults AS
SELECT row, 'the subject, relation or object is empty. Fill it in or delete the row.'
FROM raw
WHERE subject IS NULL OR relation IS NULL OR object IS NULL;

-- The triples of `raw` that state a relation, and the rows that are not triples.
CREATE OR REPLACE VIEW triples_read AS
FROM raw WHERE subject IS NOT NULL AND object IS NOT NULL AND relation_or_na(relation) <> 'NA';

CREATE OR REPLACE VIEW bad_rows AS
SELECT row, coalesce(fault, empty_part(subject, relation, object)) AS reason, excused IS TRUE AS excused,
    subject, relation, object
FROM every_row
WHERE fault IS NOT NULL OR subject IS NULL OR relation IS NULL OR object IS NULL;

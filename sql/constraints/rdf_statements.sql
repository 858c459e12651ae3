-- The facts and labels streamed from an RDF file. What it says of its schema's own terms is annotation, not fact.
CREATE VIEW streamed AS SELECT c0 AS subject, c1 AS relation, c2 AS object FROM parsed WHERE c2 IS NOT NULL;

CREATE TABLE terms AS SELECT unnest(from_json($terms, '["VARCHAR"]')) AS subject;

CREATE VIEW statements AS
FROM streamed WHERE relation IS NULL OR subject IS NULL OR subject NOT IN (FROM terms);

CREATE VIEW term_labels AS
SELECT subject, min(object) FROM streamed SEMI JOIN terms USING (subject) WHERE relation IS NULL GROUP BY subject;

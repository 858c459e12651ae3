-- The mentions that the pages show and, for those of merged names, the keys that each had at first.
ALTER TABLE best_mentions RENAME TO all_mentions;

CREATE MACRO key_of(name) AS if($normalize, folded(name), name);

CREATE TABLE first_keys AS
SELECT n, parse_filename(files.name) AS file, row, coalesce(stated_relation, relation_key) AS relation,
    coalesce(stated_subject, subject_key) AS subject, coalesce(stated_object, object_key) AS object
FROM best_scores JOIN explained USING (n) JOIN files USING (file)
WHERE EXISTS (FROM names);

DROP TABLE best_scores;

-- A public data set as plain tables. A model is named in its files, as in bert_ATLOP.json or 3_airport_Vicuna13B_responses.jsonl.
CREATE MACRO tidy(name) AS
    if($fold_names, trim(regexp_replace(lower(trim(name, '"')), '[_\s]+', ' ', 'g')), name);

CREATE VIEW tidied AS
SELECT rowid AS place, * REPLACE (tidy(subject) AS subject, tidy(object) AS object)
FROM gathered
WHERE tidy(subject) <> '' AND tidy(object) <> '';

CREATE VIEW prepared_mentions AS
SELECT regexp_extract(file, '([^_]+)(_responses)?\.', 1) AS source, document, subject, relation, object, sentence
FROM tidied LEFT JOIN documents USING (document)
WHERE role = 'mentions'
GROUP BY ALL
ORDER BY min(place);

CREATE VIEW prepared_gold AS SELECT DISTINCT subject, relation, object FROM tidied WHERE role = 'gold' ORDER BY ALL;

-- Without the gold's own facts, which would flatter any method that reads the KB.
CREATE VIEW prepared_kb AS SELECT subject, relation, object FROM tidied WHERE role = 'kb' EXCEPT FROM prepared_gold ORDER BY ALL;

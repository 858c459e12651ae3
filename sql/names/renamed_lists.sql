CREATE VIEW renamed_file_relations AS
SELECT DISTINCT coalesce(kept, t.relation) AS relation FROM file_relations t LEFT JOIN (FROM renames WHERE kind = 'relation') ON key = t.relation
ORDER BY ALL;

-- A name of the KB that no mention spells needs its spelling.
CREATE VIEW renamed_spellings AS
FROM spellings UNION ALL
SELECT DISTINCT kind, kept, spelling, 0 FROM renames r ANTI JOIN spellings s ON (s.kind, s.key) = (r.kind, r.kept)
ORDER BY ALL;

-- A label goes wherever the mentions of its triple go.
CREATE VIEW placed_labels AS
FROM labels LEFT JOIN (SELECT DISTINCT subject, relation, object, document FROM scores SEMI JOIN labels USING (subject, relation, object))
USING (subject, relation, object);

CREATE TABLE moved_labels AS
SELECT * EXCLUDE (document, turned, one, two, new_subject, new_relation, new_object)
    REPLACE (new_subject AS subject, new_relation AS relation, new_object AS object)
FROM renamed(placed_labels);

CREATE VIEW renamed_labels AS
FROM moved_labels QUALIFY row_number() OVER (PARTITION BY subject, relation, object ORDER BY correct DESC, file, row) = 1
ORDER BY file, row, subject, relation, object;

CREATE VIEW overruled_labels AS
SELECT format('({}, {}, {})', subject, relation, object) FROM moved_labels GROUP BY subject, relation, object HAVING min(correct) < max(correct)
ORDER BY ALL LIMIT 5;

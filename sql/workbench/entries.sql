-- All that the pages need of a run, copied: a page is then quick, and outlives the run's folder.
-- Each of the letters is followed by how it is typed.
CREATE MACRO plain(name) AS
    list_reduce($letters, lambda text, letter: replace(text, letter[1], letter[2:]), replace(strip_accents(lower(name)), '_', ' '));

CREATE TABLE all_entities AS SELECT *, plain(name) AS plain_name, plain(label) AS plain_label FROM entities;
CREATE TABLE all_relations AS SELECT *, plain(name) AS plain_name FROM relations;
CREATE TABLE all_candidates AS FROM candidates WHERE status <> 'unlisted';
CREATE TABLE all_constraints AS FROM constraints;
CREATE TABLE all_periods AS FROM periods;
CREATE TABLE all_votes AS FROM votes ORDER BY id;
CREATE TABLE all_corrections AS FROM corrections;

CREATE TABLE taken_in AS
SELECT kind = 'relation' AS is_relation, merged_into AS name, string_agg(DISTINCT plain(name), chr(10)) AS text
FROM names WHERE coalesce(document, subject) IS NULL GROUP BY ALL;

CREATE TABLE entries AS
SELECT listed.*, s.id AS subject_id, r.id AS relation_id, o.id AS object_id, c.id AS candidate,
    concat_ws(chr(10), s.plain_name, s.plain_label, r.plain_name, o.plain_name, o.plain_label) AS text
FROM listed
JOIN all_entities s ON s.name = listed.subject
JOIN all_relations r ON r.name = listed.relation
JOIN all_entities o ON o.name = listed.object
LEFT JOIN all_candidates c ON c.subject = s.id AND c.relation = r.id AND c.object = o.id
ORDER BY n;

-- A merge that holds only in some documents, or for one subject, is `local`.
CREATE TABLE pairs_of_names AS
SELECT kind, name, merged_into AS other, merged, bool_or(reversed) IS TRUE AS reversed, min(confidence) AS confidence,
    arg_min(reason, (confidence, reason)) AS reason, bool_and(coalesce(document, subject) IS NOT NULL) AS local,
    plain(name) AS plain_name
FROM (SELECT *, true AS merged FROM names UNION ALL BY NAME SELECT *, false AS merged FROM near_merges)
GROUP BY kind, name, merged_into, merged;

CREATE TABLE given_labels AS
SELECT s.name AS subject, r.name AS relation, o.name AS object, correct, file, row
FROM labels JOIN all_entities s ON s.key = subject JOIN all_relations r ON r.key = relation JOIN all_entities o ON o.key = object;

CREATE VIEW explained AS
SELECT n, s.key AS subject_key, r.key AS relation_key, o.key AS object_key
FROM entries JOIN all_entities s ON s.id = subject_id JOIN all_relations r ON r.id = relation_id JOIN all_entities o ON o.id = object_id;

-- A run in small: one triple and all that touches it, under the names that the queries of explain/ read.
CREATE TABLE picked AS SELECT * EXCLUDE (phrase, rule, subject_id, relation_id, object_id, candidate, text) FROM entries WHERE n = $n;
CREATE TABLE rejected AS SELECT "constraint", constraint_relation, constraint_other FROM picked;

CREATE TABLE nearby AS
SELECT subject, relation, object, rank, score, weight, redundancy_score, overrules, doubtful
FROM entries
WHERE (subject_id = $subject OR subject_id = $object OR object_id = $subject OR object_id = $object) AND n % 3 < 2 AND $contested;

CREATE VIEW facts AS SELECT * EXCLUDE (doubtful) FROM nearby WHERE NOT doubtful;
CREATE VIEW doubtful AS SELECT * EXCLUDE (doubtful) FROM nearby WHERE doubtful;
CREATE TABLE entities AS FROM all_entities WHERE id = $subject OR id = $object;
CREATE VIEW relations AS SELECT id, key, name FROM all_relations;
CREATE TABLE candidates AS FROM all_candidates WHERE id = $candidate;
CREATE VIEW periods AS FROM all_periods WHERE id = $candidate;
CREATE VIEW votes AS FROM all_votes WHERE id = $candidate;
CREATE VIEW constraints AS FROM all_constraints WHERE relation = $relation OR other = $relation;
CREATE VIEW best_mentions AS FROM all_mentions WHERE n = $n;

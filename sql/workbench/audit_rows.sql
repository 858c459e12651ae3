-- An audit's facts and duplicates, under the names and with the columns that a run has.
CREATE OR REPLACE VIEW audit AS FROM audited UNION ALL BY NAME (SELECT NULL::VARCHAR AS subject_name, NULL::VARCHAR AS object_name LIMIT 0);

CREATE OR REPLACE VIEW entities AS
SELECT (row_number() OVER (ORDER BY name))::INTEGER AS id, name AS key, name, min(label) AS label
FROM (SELECT unnest([subject, object]) AS name, unnest([subject_name, object_name]) AS label FROM audit)
GROUP BY name;

CREATE OR REPLACE VIEW relations AS
SELECT (row_number() OVER (ORDER BY relation))::INTEGER AS id, relation AS key, relation AS name FROM audit GROUP BY relation;

CREATE OR REPLACE VIEW near_merges AS (FROM names LIMIT 0) UNION ALL BY NAME FROM duplicates;

CREATE VIEW listed AS
SELECT 3 * rank AS n, subject, relation, object, subject_name, object_name, rank, suspicion, 'audited' AS phrase,
    upper(reason[1]) || reason[2:] || '.' || coalesce(' A likelier value is ' || suggestion || '.', '') AS note,
    if(starts_with(reason, 'your labels'), 'pinned', NULL) AS stage, false AS doubtful, false AS overrules,
    NULL::BIGINT AS rule, NULL::DOUBLE AS redundancy_score, NULL::VARCHAR AS rival_subject, NULL::VARCHAR AS rival_object
FROM audit;

CREATE VIEW suspects AS SELECT n, row_number() OVER (ORDER BY n) - 1 AS place FROM (SELECT n FROM listed WHERE stage IS NULL ORDER BY n LIMIT $most);

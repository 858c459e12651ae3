-- The phrase of explain/wording.py that gives a triple its verdict.
CREATE OR REPLACE MACRO phrase_of(reason, doubtful, implied, stage) AS
    coalesce(reason, CASE WHEN doubtful THEN 'doubtful' WHEN implied THEN 'implied' ELSE stage END);

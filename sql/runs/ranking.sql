-- The facts, followed by the doubtful candidates.
CREATE OR REPLACE TEMP VIEW ranking AS SELECT *, false AS doubtful FROM facts UNION ALL BY NAME SELECT *, true AS doubtful FROM doubtful;

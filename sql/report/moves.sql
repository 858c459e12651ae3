-- The candidates that were a fact in neither run, and went from rejected to doubtful or back.
CREATE TABLE moves AS
SELECT 'freed' AS change, subject, relation, object, d.rank,
    'now doubtful; ' || coalesce('had lost to ' || rival(r), 'was rejected: ' || r.reason) AS why
FROM doubtful_after d JOIN rejected_before r USING (subject, relation, object)
UNION ALL
SELECT 'rejected', subject, relation, object, d.rank,
    'was doubtful; ' || coalesce('now loses to ' || rival(r), 'now rejected: ' || r.reason)
FROM doubtful_before d JOIN rejected_after r USING (subject, relation, object)
ORDER BY change, rank, subject, relation, object;

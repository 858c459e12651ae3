-- The facts that one of two runs has and the other lacks, and why. A fact is overturned if a conflict now rejects it.
CREATE MACRO triple_text(subject, relation, object) AS '(' || subject || ', ' || relation || ', ' || object || ')';
CREATE MACRO evidence(was, now) AS CASE WHEN was <> now THEN '; mentions went from ' || was || ' to ' || now ELSE '' END;
CREATE MACRO rival(r) AS triple_text(r.rival_subject, r.rival_relation, r.rival_object);

CREATE TABLE lost AS
SELECT subject, relation, object, rank, mentions FROM facts_before ANTI JOIN facts_after USING (subject, relation, object);
CREATE TABLE gained AS
SELECT subject, relation, object, rank, mentions FROM facts_after ANTI JOIN facts_before USING (subject, relation, object);

CREATE TABLE changes AS
SELECT
    CASE WHEN r.rival_subject IS NOT NULL AND r.reason <> 'self-conflict' THEN 'overturned' ELSE 'lost' END AS change,
    subject, relation, object, lost.rank,
    CASE
        WHEN d.subject IS NOT NULL THEN 'now doubtful'
        WHEN r.reason IS NULL THEN 'no mention makes it a candidate now'
        WHEN change = 'overturned' THEN 'now loses to ' || rival(r) || coalesce(' by ' || r."constraint", '')
        ELSE 'now rejected: ' || r.reason
    END || evidence(lost.mentions, coalesce(r.mentions, d.mentions)) AS why
FROM lost LEFT JOIN rejected_after r USING (subject, relation, object) LEFT JOIN doubtful_after d USING (subject, relation, object)
UNION ALL
SELECT
    'gained', subject, relation, object, gained.rank,
    CASE
        WHEN d.subject IS NOT NULL THEN 'was doubtful'
        WHEN r.reason IS NULL THEN 'a new candidate, with ' || gained.mentions || if(gained.mentions = 1, ' mention', ' mentions')
        WHEN r.rival_subject IS NOT NULL AND r.reason <> 'self-conflict' THEN 'had lost to ' || rival(r) || coalesce(' by ' || r."constraint", '')
        ELSE 'was rejected: ' || r.reason
    END || evidence(coalesce(r.mentions, d.mentions), gained.mentions)
FROM gained LEFT JOIN rejected_before r USING (subject, relation, object) LEFT JOIN doubtful_before d USING (subject, relation, object)
ORDER BY change DESC, rank, subject, relation, object;

-- How often the entities of a question are mentioned, how often as NA, and how often the other way round.
CREATE VIEW mentioned AS
SELECT count_if(asked), count_if(asked AND (relation IS NULL OR ranks_below_na(relation, score, na))), count_if(turned)
FROM (
    SELECT *, is_asked(subject, relation, object, getvariable('keys')[1], NULL, getvariable('keys')[3]) AS asked,
        subject = getvariable('keys')[3] AND object = getvariable('keys')[1] AS turned
    FROM mentions ANTI JOIN repeats USING (file, mention)
    WHERE subject = getvariable('keys')[1] OR object = getvariable('keys')[1]
);

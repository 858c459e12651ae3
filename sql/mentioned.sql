-- How often the entities of a question are mentioned, how often as NA, and how often the other way round.
CREATE VIEW mentioned AS
SELECT count(*), count(*) FILTER (relation IS NULL OR ranks_below_na(relation, score, na)),
    (SELECT count(*) FROM mentions WHERE subject = getvariable('keys')[3] AND object = getvariable('keys')[1])
FROM asked_of('mentions', getvariable('keys')) ANTI JOIN repeats USING (file, mention);

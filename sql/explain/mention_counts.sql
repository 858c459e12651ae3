-- How often the entities of a question are mentioned, how often as NA, and how often the other way round.
CREATE VIEW mention_counts AS
SELECT count(*), count(*) FILTER (relation IS NULL OR ranks_below_na(relation, score, na)),
    (SELECT count(*) FROM mentions WHERE subject = $keys[3] AND object = $keys[1])
FROM rows_about('mentions', $keys) ANTI JOIN repeats USING (file, mention);

-- The mentions that score each triple of `explained` highest, with what each reads its sentence as, and adds to RC (Eq. 2).
CREATE TABLE best_scores AS
SELECT n, scores.* EXCLUDE (subject, object)
FROM scores
JOIN explained ON (scores.subject, scores.relation, scores.object) = (subject_key, relation_key, object_key)
ANTI JOIN repeats USING (file, mention)
QUALIFY row_number() OVER (PARTITION BY n ORDER BY scores.score DESC, file, row) <= $most;

CREATE TABLE best_mentions AS
SELECT n, best.score, best.unscored,
    CASE WHEN ranks_below_na(m.relation, m.score, na) THEN 'NA' WHEN m.relation <> best.relation THEN top.name END AS prefers,
    CASE WHEN prefers IS NULL THEN $alpha ** entropy END AS redundancy,
    parse_filename(files.name) AS file, row, source, document,
    '(' || stated_subject || ', ' || stated_relation || ', ' || stated_object || ')' AS stated,
    if(length(sentence) > $longest, left(sentence, $longest) || '…', sentence) AS sentence
FROM best_scores best JOIN mentions m USING (file, mention) JOIN files USING (file) LEFT JOIN relations top ON top.key = m.relation
ORDER BY n, best.score DESC, best.file, row;

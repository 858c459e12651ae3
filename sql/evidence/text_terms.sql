-- A lone source's unscored triples share their response's evidence once there are more than three, or one for every 100
-- characters. Without the text, that is done only if the responses are mostly as short as a sentence's.
CREATE TABLE responses AS
WITH answered AS (
    SELECT list(DISTINCT id) AS ids, len(ids) / greatest(3, length(sentence) / 100) AS load, sentence
    FROM quotations
    WHERE unscored AND NOT $several
    GROUP BY source, document, sentence
    QUALIFY sentence IS NOT NULL OR quantile_disc(len(ids), 0.5) OVER () <= 6
)
SELECT id, min(ln(greatest(load, 1))) AS crowding FROM (SELECT unnest(ids) AS id, load FROM answered) GROUP BY id;

-- A subject is often "she", or only in the title. An object that has left no trace in any sentence was made up.
CREATE VIEW text_terms AS
SELECT id, -crowding AS response, -absent AS grounding, -invented::INTEGER AS invention,
    CASE WHEN absent > 0 THEN 'a name is not in its sentence as it stands' END AS grounding_note
FROM responses FULL JOIN (SELECT id, min(absent) AS absent, bool_and(invented) AS invented FROM quotations GROUP BY id) USING (id);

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

CREATE VIEW text_terms AS
SELECT id, -crowding AS response, -absent AS grounding, CASE WHEN absent > 0 THEN 'a name is not in its sentence' END AS grounding_note
FROM responses FULL JOIN (SELECT id, min(absent) AS absent FROM quotations GROUP BY id) USING (id);

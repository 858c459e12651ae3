-- Unscored triples share their response's evidence once there are more than three, or one for every 100 characters.
-- Without the text, that is done only for a lone source whose responses are mostly as short as a sentence's.
CREATE TABLE responses AS
WITH answered AS (
    SELECT list(DISTINCT id) AS ids, len(ids) / greatest(3, length(sentence) / 100) AS load, sentence
    FROM quotations
    WHERE unscored
    GROUP BY source, document, sentence
    QUALIFY sentence IS NOT NULL OR (NOT $several AND quantile_disc(len(ids), 0.5) OVER () <= 6)
)
SELECT id, min(ln(greatest(load, 1))) AS crowding FROM (SELECT unnest(ids) AS id, load FROM answered) GROUP BY id;

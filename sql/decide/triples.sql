-- What stage 1 decided, and which scores it sets to 0: those of `zeroed` triples, and any in a barred slot.
CREATE VIEW triples AS
SELECT id, subject, relation, object, mentions, redundancy_score, score_sum, overrules, sure,
    CASE WHEN overrules THEN true WHEN vetoed THEN false END AS correct,
    CASE
        WHEN pinned THEN 'pinned' WHEN accepted THEN 'easy' WHEN vetoed THEN 'vetoed'
        WHEN blocked THEN 'blocked' ELSE 'open'
    END AS status,
    $zeroes AND (vetoed OR blocked) AS zeroed
FROM tallies POSITIONAL JOIN decided;

CREATE VIEW barred_slots AS
SELECT id, mask FROM (SELECT id, mask AS number FROM mask_numbers)
JOIN (SELECT unnest($masks::VARCHAR[]) AS mask, unnest(range(1, len($masks) + 1)) AS number)
USING (number)
ORDER BY id;

CREATE VIEW relation_slots AS
SELECT * REPLACE (loop_barred AND $zeroes AS loop_barred) FROM slot_numbers;

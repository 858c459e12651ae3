-- Judge each row of the suspect mentions: it is bad, or a copy of another, or sound.
CREATE OR REPLACE TABLE checked_rows AS
SELECT *, CASE
    WHEN fault IS NOT NULL THEN fault
    WHEN subject IS NULL OR relation IS NULL OR object IS NULL THEN empty_part(subject, relation, object)
    WHEN greatest(length(subject), length(relation), length(object)) > $longest
        THEN format('a name is past the limit of {:,} characters. Shorten it.', $longest)
    WHEN number IS NULL AND score IS NULL OR isnan(number) AND score IS NULL
        THEN format('the score "{}"{} is not a number. Correct it, or leave it blank.', left(score_given::VARCHAR, 60), heading)
    WHEN score IS NULL THEN format('the score {}{} is {}', score_given, heading, CASE
        WHEN $kind <> 'auto' THEN format('out of range for --scores {}. Correct it.', $kind)
        WHEN number < 0 THEN 'negative. Correct it, or say what the scores are with --scores logits or log-probability.'
        ELSE 'above 1. Correct it, or say what the scores are with --scores percent, logits or ignore.'
    END)
END AS own_fault
FROM (
    SELECT *, if($wide, format(' under {}', spelt), '') AS heading
    FROM score_rows SEMI JOIN suspect_mentions USING (file, mention)
);

CREATE OR REPLACE TABLE row_verdicts AS
WITH compared AS (
    SELECT *,
        own_fault IS NULL AND row_number() OVER (PARTITION BY file, mention, subject, object, spelt, score ORDER BY entry) > 1 AS copy,
        format('({}, {}) in row {}', subject, object, row) AS pair,
        (subject, object) = arg_min((subject, object), entry) FILTER (own_fault IS NULL) OVER (PARTITION BY file, mention) AS same_pair,
        min(score) OVER listed AS lowest, max(score) OVER listed AS highest
    FROM checked_rows
    WINDOW listed AS (PARTITION BY file, mention, spelt)
), whole AS (
    SELECT file, mention, if($wide, 'the row', format('mention_id {}', any_value(mention_id))) AS called, CASE
        WHEN count(DISTINCT (subject, object)) > 1 THEN format(
            '{} has two pairs, {} and {}. Give each pair an id of its own, or ignore the ids with --column mention_id=',
            called, arg_min(pair, entry), arg_max(pair, (NOT same_pair, -entry))
        )
        WHEN bool_or(lowest < highest) THEN format(
            '{} scores {} twice, differently. Keep one of the two.', called, min(spelt) FILTER (lowest < highest)
        )
        WHEN sum(units(score)) > units(1.001) + count(*) THEN format(
            'the scores of {} sum to {:g}, more than 1. If each stands alone, as a sigmoid does, use --scores independent.',
            called, from_units(sum(units(score)))
        )
    END AS shared_fault
    FROM compared
    WHERE own_fault IS NULL AND NOT copy
    GROUP BY file, mention
)
SELECT compared.*, coalesce(own_fault, shared_fault) AS reason FROM compared LEFT JOIN whole USING (file, mention);

CREATE OR REPLACE VIEW bad_rows AS
SELECT file, row, reason, excused IS TRUE AND (fault IS NOT NULL OR subject IS NULL OR relation IS NULL OR object IS NULL) AS excused,
    subject, spelt AS relation, object,
    score_given::VARCHAR AS score
FROM row_verdicts
WHERE reason IS NOT NULL;

-- Two spellings of one relation, or of NA, add up.
CREATE OR REPLACE VIEW mended_rows AS
FROM score_rows ANTI JOIN suspect_mentions USING (file, mention)
UNION ALL BY NAME
SELECT * REPLACE (
    if(count(*) OVER same = 1, score, least(from_units(sum(units(score)) OVER same), 1)) AS score
)
FROM row_verdicts
WHERE reason IS NULL AND NOT copy
WINDOW same AS (PARTITION BY file, mention, relation)
QUALIFY row_number() OVER (PARTITION BY file, mention, relation ORDER BY spelt) = 1;

-- For each triple of `explained`, which of the phrases and remedies of explain/wording.py apply, and what fills them in.
CREATE MACRO csv_cell(cell) AS
    if(regexp_matches(cell, '[,"\r\n]'), '"' || replace(as_text(cell), '"', '""') || '"', as_text(cell));

CREATE TABLE decisions AS
WITH beaten AS (
    SELECT n, count(*) AS rivals, arg_min_null(weight, rank) AS rival_weight, arg_min(redundancy_score, rank) AS rival_redundancy
    FROM rivals GROUP BY n
), broken AS (
    SELECT n, list_distinct(list(rule) FILTER (NOT reversed)) AS rules, bool_or(reversed) AS reverse_barred,
        bool_or(origin <> 'learnt' AND NOT reversed) AS declared
    FROM breaches GROUP BY n
), voted AS (
    SELECT id, array_to_string(list(format('{} {:.2f}', coalesce(source, 'unnamed'), vote) ORDER BY vote DESC, source)[:10], '; ') AS votes
    FROM votes SEMI JOIN explained USING (id) GROUP BY id
)
SELECT
    a.* EXCLUDE (
        id, status, terms, overrules, rival_rank, "constraint", constraint_relation, constraint_other,
        subject_key, relation_key, object_key
    ),
    votes, rival_weight, rival_redundancy, reverse.rank AS reverse_rank,
    phrase_of(reason, a.doubtful, a.implied, a.stage) AS phrase,
    list_filter([
        CASE
            WHEN reason IS NULL AND a.log_odds IS NOT NULL AND a.stage <> 'pinned' THEN 'score of log-odds'
            WHEN reason IS NULL THEN CASE a.stage WHEN 'easy' THEN 'score of RC' WHEN 'pinned' THEN NULL ELSE 'score of weight' END
            WHEN reason <> 'conflict' OR rival_rank IS NULL THEN NULL
            WHEN a.stage = 'pinned' THEN 'pinned rival'
            WHEN a.stage = 'easy' THEN if(rival_redundancy = a.redundancy_score, 'easy tie', 'easy rival')
            WHEN a.implied THEN 'implied loser'
            WHEN a.stage = 'evidence' THEN 'doubtful loser'
            WHEN a.weight IS NULL OR rival_weight IS NULL THEN NULL
            WHEN rivals > 1 THEN 'outweighed by several'
            ELSE if(abs(rival_weight - a.weight) < 1e-6, 'tie', 'outweighed')
        END,
        if(a.note IS NOT NULL AND a.doubtful IS NOT TRUE, 'note', NULL),
        if(a.overruling, 'overruling', NULL),
        if(len(list_filter(broken.rules, lambda other: other <> a.rule)) > 0, 'more rules', NULL),
        if(rivals >= $most, 'more rivals', NULL),
        CASE
            WHEN a.rule IS NULL OR a.subject = a.object THEN NULL
            WHEN reverse.rank IS NOT NULL THEN 'reverse kept'
            -- Only a clash of kinds suggests that the two names were swapped.
            WHEN reverse_barred IS NOT TRUE AND reason = 'conflict' AND NOT ends_with(a."constraint", 'unique') THEN 'reverse legal'
        END
    ], lambda phrase: phrase IS NOT NULL) AS notes,
    if(a.rule IS NULL, [], [a.rule] || list_sort(list_filter(coalesce(rules, []), lambda other: other <> a.rule))) AS rules,
    CASE
        WHEN reason IS NULL THEN CASE WHEN a.doubtful THEN 'pin' WHEN a.stage <> 'pinned' THEN 'veto' END
        WHEN reason = 'vetoed' THEN NULL
        -- A pin displaces a rival, but it cannot break a declared constraint with itself or with another pin.
        WHEN reason = 'self-conflict' AND origin <> 'learnt' OR a.stage = 'pinned' AND declared THEN NULL
        ELSE 'pin'
    END AS remedy,
    concat_ws(',', csv_cell(a.subject), csv_cell(a.relation), csv_cell(a.object)) AS line
FROM explained a
LEFT JOIN beaten USING (n)
LEFT JOIN broken USING (n)
LEFT JOIN voted USING (id)
LEFT JOIN cited USING (rule)
LEFT JOIN facts reverse ON reverse.subject = a.object AND reverse.relation = a.relation AND reverse.object = a.subject
ORDER BY n;

DELETE FROM rivals WHERE rowid IN (
    SELECT rowid FROM rivals QUALIFY row_number() OVER (PARTITION BY n ORDER BY rowid) >= $most
);

CREATE VIEW cited_rules AS
SELECT *, concat_ws(',', kind, csv_cell(relation), coalesce(csv_cell(other), '')) AS line
FROM cited SEMI JOIN (SELECT unnest(rules) AS rule FROM decisions) USING (rule)
ORDER BY rule;

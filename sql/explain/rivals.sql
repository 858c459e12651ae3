-- What each rejected triple of `explained` conflicts with, and what its reverse would have.
CREATE TABLE wanted AS
SELECT n, reversed, if((side = 'S') <> reversed, subject, object) AS entity, slot_of(relation, side) AS slot, overrules,
    NOT reversed AND id IN (SELECT id FROM periods) AS dated
FROM explained, (VALUES ('S'), ('O')) sides(side), (VALUES (false), (true)) ways(reversed)
WHERE rule IS NOT NULL AND reason <> 'contradicts-kb';

-- The kept facts at those entities. A hub has thousands in one slot, so only the best few are looked at.
CREATE TABLE holders AS
SELECT entity, slot_of(relation, side) AS slot, subject, relation, object, rank, score, weight, redundancy_score, overrules
FROM (
    SELECT *, subject AS entity, 'S' AS side FROM ranking SEMI JOIN wanted ON subject = wanted.entity
    UNION ALL
    SELECT *, object, 'O' FROM ranking SEMI JOIN wanted ON object = wanted.entity
)
QUALIFY row_number() OVER (PARTITION BY entity, relation, side ORDER BY rank, subject, object) <= $most;

INSERT INTO holders BY NAME
SELECT DISTINCT entity, slot_of(lower(object), 'T') AS slot, entity AS subject, 'type' AS relation, object, false AS overrules
FROM (SELECT unnest([subject, object]) AS entity, unnest([subject_type, object_type]) AS object FROM explained)
WHERE object IS NOT NULL;

-- Of the facts that hold a unique slot at other times, none is a rival. `rejected` names one that overlaps.
CREATE TABLE meetings AS
SELECT n, reversed, holders.rowid AS holder, rule_between(wanted.slot, holders.slot) AS rule,
    wanted.overrules AND holders.overrules AS outweighs
FROM wanted JOIN holders USING (entity)
WHERE NOT (dated AND wanted.slot = holders.slot);

-- There can be millions of constraints, so one pass also fetches all that `rejected` names.
CREATE TABLE cited AS
SELECT * REPLACE (parse_filename(file) AS file)
FROM forbidden SEMI JOIN (
    SELECT rule FROM meetings
    UNION ALL
    SELECT rule_of(kind, relation, other)
    FROM (SELECT DISTINCT "constraint", constraint_relation, constraint_other FROM rejected) named(kind, relation, other)
) USING (rule);

CREATE TABLE breaches AS FROM meetings JOIN (SELECT rule, origin FROM cited) USING (rule) WHERE NOT (outweighs AND origin = 'learnt');

CREATE TABLE rivals AS
SELECT n, subject, relation, object, rank, score, weight, redundancy_score
FROM breaches JOIN holders ON holders.rowid = holder
WHERE NOT reversed
UNION
SELECT n, rival_subject, rival_relation, rival_object, rival_rank, f.score, f.weight, f.redundancy_score
FROM explained LEFT JOIN ranking f ON f.subject = rival_subject AND f.relation = rival_relation AND f.object = rival_object
WHERE rival_subject IS NOT NULL AND reason <> 'self-conflict'
ORDER BY n, rank, subject, relation, object;

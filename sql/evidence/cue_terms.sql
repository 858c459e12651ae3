-- How much more often than chance the words before a triple's object lead to its relation, for other subjects.
CREATE VIEW cue_terms AS
WITH cued AS MATERIALIZED (
    SELECT DISTINCT id, subject, relation, cue, units(belief) AS mass
    FROM (SELECT id, unnest(cues) AS cue FROM quotations WHERE unscored) JOIN beliefs USING (id)
), shares AS (
    SELECT relation, sum(units(belief)) / sum(sum(units(belief))) OVER () AS share FROM beliefs GROUP BY relation
), compared AS (
    SELECT id, share,
        from_units((sum(mass) OVER (PARTITION BY cue, relation) - sum(mass) OVER (PARTITION BY cue, relation, subject))) AS seen,
        from_units((sum(mass) OVER (PARTITION BY cue) - sum(mass) OVER (PARTITION BY cue, subject))) AS in_all
    FROM cued JOIN shares USING (relation)
)
SELECT id, from_units(sum(units(ln((seen + 1) / (in_all * share + 1))))) / sqrt(count(*)) AS cues FROM compared GROUP BY id;

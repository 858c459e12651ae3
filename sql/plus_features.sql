-- Every triple with a column for each term, and a note on those terms that another fact is behind.
CREATE VIEW features AS
WITH chain_notes AS (
    SELECT o.id, doubt, CASE
        WHEN worst.inverted THEN format('the KB has {} as the container, not the member', name)
        WHEN doubt = 1 THEN format('not on one chain with {}, the container in the KB', name)
        ELSE format('not on one chain with {}, a likelier container', name)
    END AS chain_note
    FROM off_chain o JOIN (SELECT id, name FROM entities UNION ALL SELECT id, name FROM kb_names WHERE id < 0) n ON n.id = worst.rival
), rule_notes AS (
    SELECT s.id, rule, format(
        'supported by {} on the {} pair', coalesce(name, 'a fact in the KB'), CASE WHEN best.reversed THEN 'reversed' ELSE 'same' END
    ) AS rule_note
    FROM supported s LEFT JOIN relations r ON r.id = best.premise
)
SELECT
    own_terms.* EXCLUDE (note),
    nullif(concat_ws('; ',
        note,
        CASE WHEN grounding < 0 THEN 'a name is not in its sentence' END,
        CASE WHEN known.id IS NOT NULL THEN 'already in the KB' WHEN slot_taken THEN 'the KB has another value' END,
        chain_note,
        CASE WHEN rule >= 0.1 THEN rule_note END,
        CASE WHEN one_way < 0 THEN 'the reverse is likelier, and the relation holds one way' END
    ), '') AS note,
    coalesce(rivals, 0) AS rivals,
    -coalesce(share, 0) * getvariable('context')::INTEGER AS clash,
    coalesce(kb_type, 0) AS kb_type,
    coalesce(kb_clash, 0) AS kb_clash,
    -(slot_taken IS TRUE AND known.id IS NULL)::INTEGER AS kb_rival,
    coalesce(kb_relation, 0) AS kb_relation,
    (known.id IS NOT NULL AND getvariable('context'))::INTEGER AS known,
    -coalesce(doubt, 0) - coalesce(inversion, 0) AS hierarchy,
    coalesce(rule, 0) AS rule,
    coalesce(one_way, 0) AS one_way
FROM own_terms
LEFT JOIN typed USING (id)
LEFT JOIN clashes USING (id)
LEFT JOIN relation_rarity USING (relation)
LEFT JOIN known USING (id)
LEFT JOIN chain_notes USING (id)
LEFT JOIN top_heavy USING (id)
LEFT JOIN rule_notes USING (id)
LEFT JOIN reversed USING (id)
ORDER BY id;

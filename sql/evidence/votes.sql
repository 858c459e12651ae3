-- Each source's vote on each triple.
CREATE TABLE cast_votes AS SELECT id, voter, weight * say AS vote, trust, present FROM ballots POSITIONAL JOIN ballot_weights;
CREATE VIEW votes AS SELECT id, source, vote FROM cast_votes JOIN voters USING (voter);

CREATE VIEW source_weights AS
SELECT source, triples, weight
FROM voters JOIN (SELECT voter, round(any_value(trust), 9) AS weight FROM cast_votes GROUP BY voter) USING (voter)
ORDER BY voter;

CREATE VIEW vote_terms AS
SELECT id, ln(from_units(sum(units(vote)))) AS votes,
    ln((greatest(max(present), count(*)) + 1) / (greatest(max(present) - count(*), 0) + 1) / 2) AS unanimity
FROM cast_votes
GROUP BY id;

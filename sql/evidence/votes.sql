-- Each source's vote on each triple.
CREATE TABLE cast_votes AS SELECT id, source, weight * say AS vote, trust, present FROM ballots POSITIONAL JOIN ballot_weights;
CREATE VIEW votes AS SELECT id, source, vote FROM cast_votes;

CREATE VIEW source_weights AS
SELECT source, count(*) AS triples, round(any_value(trust), 9) AS weight FROM cast_votes GROUP BY source ORDER BY source;

CREATE VIEW vote_terms AS
SELECT id, ln(from_units(sum(units(vote)))) AS votes,
    ln((greatest(max(present), count(*)) + 1) / (greatest(max(present) - count(*), 0) + 1) / 2) AS unanimity
FROM cast_votes
GROUP BY id;

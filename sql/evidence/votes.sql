-- Each source's vote on each triple.
CREATE TABLE votes AS SELECT id, source, weight * say AS vote FROM ballots JOIN ballot_weights USING (ballot) ORDER BY ballot;

CREATE VIEW source_weights AS
SELECT source, count(*) AS triples, round(any_value(trust), 9) AS weight FROM ballots JOIN ballot_weights USING (ballot) GROUP BY source ORDER BY source;

CREATE VIEW vote_terms AS SELECT id, ln(from_units(sum(units(vote)))) + $level AS votes FROM votes GROUP BY id;

-- Chen's weight, reconstructed: the sum plus the maximum of a triple's scores where it is a candidate.
CREATE VIEW weights AS
SELECT id, from_units(sum(total)) + max(peak) AS weight, {score_sum: from_units(sum(total)), score_max: max(peak)} AS terms
FROM shortlisted
GROUP BY id;

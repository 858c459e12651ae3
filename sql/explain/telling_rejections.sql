-- A few rejections that differ from each other: the best attested under each kind of constraint, in turn.
CREATE VIEW telling_rejections AS
FROM rejected
ORDER BY
    row_number() OVER (PARTITION BY reason, "constraint" ORDER BY redundancy_score DESC, subject, relation, object),
    redundancy_score DESC, subject, relation, object
LIMIT $most;

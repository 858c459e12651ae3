"""`efire audit`: which facts of a graph are likely to be wrong."""

# From this suspicion, a fact is worth a look.
SUSPECT = 0.25

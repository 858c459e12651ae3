"""`efire audit`: which facts of a graph are likely to be wrong."""

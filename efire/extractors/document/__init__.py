"""Relations between the entities of a whole document, in one sentence or not."""

"""Facts among any number of entities, as cliques of related pairs (McDonald et al., 2005)."""

"""Turn noisy relation extractions into a ranked, conflict-free, explained knowledge graph."""

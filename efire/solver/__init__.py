"""Choose the conflict-free set of greatest weight. Nothing here knows of methods, relations or names."""

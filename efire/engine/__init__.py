"""Steps, their tables, the database and the cache. It knows nothing of any stage."""

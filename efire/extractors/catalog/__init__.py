"""The extractors by family. Each module lists its `ENTRIES` and their settings, and imports nothing heavy."""

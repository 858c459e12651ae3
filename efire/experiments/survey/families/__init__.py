"""The rows of the table. Each module lists its `ROWS`."""

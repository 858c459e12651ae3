"""Users' files and DataFrames, read into DuckDB."""

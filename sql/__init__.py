"""The named queries, one a file."""

"""The extractors that need little or nothing to learn from, each measured on a public set."""

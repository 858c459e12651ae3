"""The survey's extractors, each measured on a public benchmark."""

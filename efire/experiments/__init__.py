"""The experiments of the paper's section 4, on any data."""

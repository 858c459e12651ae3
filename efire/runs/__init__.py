"""Finished runs: their folder, publishing, evaluation, comparison and export."""

"""Constraints: read, learnt, and brought into force as a slot matrix."""

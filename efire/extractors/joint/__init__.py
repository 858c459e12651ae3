"""Entities and their relations together: one set of scorers, and five ways to decode their scores."""

"""A module for each provider of terms. evidence/terms.py lists them."""

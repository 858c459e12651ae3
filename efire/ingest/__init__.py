"""Turn each file of mentions into the tables `scores` and `mentions`."""

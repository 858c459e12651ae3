"""The method efire-plus."""

"""Why each triple was kept, rejected, or never a candidate."""

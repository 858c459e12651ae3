"""What speaks for and against each triple."""

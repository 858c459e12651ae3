"""The kernels of the survey. Each compares a whole list of structures with another, and gives a matrix."""

"""What a graph says of a triple that it may or may not hold."""

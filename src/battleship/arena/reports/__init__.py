"""Results and faults, in words and tables."""

"""The review of a finished game. All of its modules but `verdicts` load NumPy."""

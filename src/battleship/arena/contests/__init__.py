"""Which games to play, and what their results add up to. Nothing here does I/O."""

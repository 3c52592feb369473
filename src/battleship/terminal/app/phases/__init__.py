"""What a page of boards shows, and what input does, at each stage of a game."""

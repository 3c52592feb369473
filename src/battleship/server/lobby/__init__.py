"""Who is here, how they find a game, and what they can look up."""

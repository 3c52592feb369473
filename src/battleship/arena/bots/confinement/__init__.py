"""Keeping a build or a bot to its own copy, its language's tools and its own game."""

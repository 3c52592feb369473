"""The lobby, running games, sessions and listeners. Private."""

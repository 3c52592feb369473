"""Every sentence about a game, and every static grid, that is made in Python."""

"""Computer players: a view and a random source in, a move out. Private."""

from battleship.ai.levels import GAMES_STUDIED, LEVELS, Level, Past, find_level
from battleship.ai.moves import Move

__all__ = ["GAMES_STUDIED", "LEVELS", "Level", "Move", "Past", "find_level"]

"""Computer players: a view and a random source in, a move out. Private."""

from battleship.ai.levels import LEVELS, Level, find_level
from battleship.ai.moves import Move

__all__ = ["LEVELS", "Level", "Move", "find_level"]

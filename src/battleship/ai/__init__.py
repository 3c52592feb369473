"""Computer players: a view and a random source in, a move out. Private."""

from battleship.ai.levels import LEVELS, Level, Move, find_level

__all__ = ["LEVELS", "Level", "Move", "find_level"]

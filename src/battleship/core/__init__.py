"""The game itself, with no sockets, clock, database or global randomness."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from battleship.core.board import Board
    from battleship.core.cells import Cell
    from battleship.core.errors import (
        AlreadyPlaced,
        AlreadyShot,
        BadRules,
        BadTarget,
        BattleshipError,
        Illegal,
        Malformed,
        NoLayout,
        NotYourTurn,
        OffBoard,
        WrongPhase,
        WrongShotCount,
    )
    from battleship.core.events import Event, Out, Over, Placed, Result, Revealed, Shot, Turn
    from battleship.core.game import Game
    from battleship.core.rules import Rules
    from battleship.core.ships import Ship
    from battleship.core.validation import BadBoard
    from battleship.core.view import View

__all__ = [
    "AlreadyPlaced",
    "AlreadyShot",
    "BadBoard",
    "BadRules",
    "BadTarget",
    "BattleshipError",
    "Board",
    "Cell",
    "Event",
    "Game",
    "Illegal",
    "Malformed",
    "NoLayout",
    "NotYourTurn",
    "OffBoard",
    "Out",
    "Over",
    "Placed",
    "Result",
    "Revealed",
    "Rules",
    "Ship",
    "Shot",
    "Turn",
    "View",
    "WrongPhase",
    "WrongShotCount",
]

_HOMES = ("errors", "cells", "ships", "validation", "board", "events", "view", "game", "rules")


def __getattr__(name: str) -> object:
    """Load names on first use: `Rules` brings pydantic, which checking a file need not wait for."""
    if name in __all__:
        for home in _HOMES:
            found = vars(import_module(f"{__name__}.{home}")).get(name)
            if found is not None:
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

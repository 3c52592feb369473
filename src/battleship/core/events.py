"""What happens in a game. Seats count from 0. Treat events as read-only: they are shared."""

from dataclasses import dataclass
from enum import StrEnum

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.ships import Ship


class Result(StrEnum):
    MISS = "MISS"
    HIT = "HIT"
    SUNK = "SUNK"


class Reason(StrEnum):
    """Why a player is out, or a game is over."""

    SUNK = "sunk"
    RESIGNED = "resigned"
    TIMEOUT = "timeout"
    LEFT = "left"
    REFUSALS = "refusals"
    ABORTED = "aborted"


@dataclass(slots=True)
class Placed:
    """A fleet is in place. `board` is None for all but its owner."""

    seat: int
    board: Board | None


@dataclass(slots=True)
class Turn:
    seat: int
    shots: int


@dataclass(slots=True)
class Shot:
    """`ship` is given only when the shot sinks it."""

    seat: int
    target: int
    cell: Cell
    result: Result
    ship: Ship | None = None


@dataclass(slots=True)
class Out:
    """A player is out, and the rest play on."""

    seat: int
    reason: str


@dataclass(slots=True)
class Over:
    winner: int | None
    reason: str


@dataclass(slots=True)
class Revealed:
    """A fleet, shown to everybody after `Over`."""

    seat: int
    board: Board


Event = Placed | Turn | Shot | Out | Over | Revealed

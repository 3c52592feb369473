"""What happens in a game. Seats count from 0. Treat events as read-only: they are shared."""

from dataclasses import dataclass
from enum import StrEnum

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.ships import Ship
from battleship.core.tell_rules import Result as Result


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
    """As much of a shot's result as the rules tell."""

    seat: int
    target: int
    cell: Cell
    result: Result
    ship: Ship | None = None
    """The ship that it sinks, if its cells are told."""
    named: int | None = None
    """The id of the ship that it hits or sinks, if only its name is told."""

    @property
    def ship_id(self) -> int | None:
        return self.ship.id if self.ship else self.named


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

"""What can be asked of a table, and the log entries that each request comes to.

A move is its own entry. The others depend on how the game stands when their turn comes.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import SystemRandom

from battleship.core.errors import WrongPhase
from battleship.core.events import Reason
from battleship.core.log import Entry, Fired, Forfeited, Joined, Laid, Started
from battleship.core.match import Match
from battleship.protocol.errors import NotFound

Move = Fired | Laid | Forfeited


@dataclass(frozen=True, slots=True)
class Sit:
    """Take seats. If that fills the game it begins, with the player `first` or else anybody."""

    players: Sequence[Joined]
    first: str | None = None


@dataclass(frozen=True, slots=True)
class StandUp:
    """Stop waiting for the game to begin."""

    name: str


@dataclass(frozen=True, slots=True)
class CallOff:
    """Empty every seat, unless the game has begun."""


@dataclass(frozen=True, slots=True)
class Disconnected:
    name: str
    for_good: bool


@dataclass(frozen=True, slots=True)
class ServersGone:
    hosts: Collection[str]


@dataclass(frozen=True, slots=True)
class CheckClocks:
    """End the turns that have run out, and renew the seats of those who are connected."""


@dataclass(frozen=True, slots=True)
class Remind:
    """Tell the viewers again what the game is waiting for."""


@dataclass(frozen=True, slots=True)
class CatchUp:
    """Read what other servers have appended."""


@dataclass(frozen=True, slots=True)
class Wait:
    """Do nothing, after all that was asked before."""


Action = (
    Move
    | Sit
    | StandUp
    | CallOff
    | Disconnected
    | ServersGone
    | CheckClocks
    | Remind
    | CatchUp
    | Wait
)


def _anybody(names: Sequence[str]) -> int:
    return SystemRandom().randrange(len(names))


def seating(match: Match, sit: Sit) -> list[Entry]:
    names = [*match.names, *(player.name for player in sit.players)]
    if len(names) != match.rules.players:
        return [*sit.players]
    return [*sit.players, Started(names.index(sit.first) if sit.first else _anybody(names))]


def joining(match: Match, sit: Sit, code: str) -> list[Entry]:
    if not match.seats:
        raise NotFound(f"game {code} was cancelled")
    return seating(match, sit)


def standing_up(match: Match, name: str) -> list[Entry]:
    seat = match.seat_of(name)
    if seat is None or seat not in match.seats_in():
        return []
    if match.game:
        raise WrongPhase("the game has begun: RESIGN gives it up")
    return match.giving_up([seat], Reason.LEFT)


def calling_off(match: Match) -> list[Entry]:
    return [] if match.game else match.giving_up(match.seats_in(), Reason.ABORTED)

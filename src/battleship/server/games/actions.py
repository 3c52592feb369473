"""What can be asked of a table, and the log entries that each request comes to.

A move is its own entry. The others depend on how the game stands when their turn comes. A player
is named by `owner`, which is their key.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import SystemRandom
from typing import assert_never

from battleship.core.errors import GameFull, Illegal, NotYourTurn, WrongPhase
from battleship.core.events import Reason
from battleship.core.log import (
    Arrived,
    Closed,
    Departed,
    Entry,
    Fired,
    Forfeited,
    Hinted,
    Invited,
    Joined,
    Kind,
    Laid,
    Renamed,
    Role,
    Started,
)
from battleship.core.match import Match
from battleship.protocol.errors import NotFound
from battleship.protocol.names import computer_name
from battleship.server.games import deadlines
from battleship.store.filing import owner_of, seat_of, still_invited

Move = Fired | Laid | Forfeited


@dataclass(frozen=True, slots=True)
class Sit:
    """Take seats. If that fills the game it begins, with the player `first` or else anybody."""

    players: Sequence[Joined]
    first: str | None = None
    invited: Sequence[Invited] = ()
    in_person: bool = True
    """Otherwise they are put there, and have yet to come."""


@dataclass(frozen=True, slots=True)
class Fill:
    """Give the empty seats to the computer."""

    owner: str
    level: str


@dataclass(frozen=True, slots=True)
class StandUp:
    """Give up a seat in a game that one has not seen begin, or turn it down."""

    owner: str


@dataclass(frozen=True, slots=True)
class Arrive:
    owner: str


@dataclass(frozen=True, slots=True)
class CallOff:
    """End the game with no result, because another player is not there."""

    owner: str


@dataclass(frozen=True, slots=True)
class TakeHint:
    owner: str


@dataclass(frozen=True, slots=True)
class Rename:
    owner: str
    name: str


@dataclass(frozen=True, slots=True)
class Disconnected:
    owner: str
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


Request = (
    Sit
    | Fill
    | StandUp
    | Arrive
    | CallOff
    | TakeHint
    | Rename
    | Disconnected
    | ServersGone
    | CheckClocks
)
Action = Move | Request | Remind | CatchUp | Wait


@dataclass(frozen=True, slots=True)
class Circumstances:
    """What a table knows besides its match."""

    code: str
    host: str
    now: int
    resumed: int
    here: Collection[int]
    """The seats whose players are connected to this server."""
    away: Mapping[str, int]
    """By owner, since when."""


def entries_for(request: Request, match: Match, at: Circumstances) -> Sequence[Entry]:
    match request:
        case Sit():
            return _joining(match, request, at.code)
        case Fill():
            return _filling(match, request, at.host)
        case StandUp(owner):
            return _standing_up(match, owner)
        case Arrive(owner):
            return _arriving(match, owner, at.away)
        case CallOff(owner):
            return _calling_off(match, owner, at)
        case TakeHint(owner):
            return _taking_a_hint(match, owner)
        case Rename():
            return renaming(match, request)
        case Disconnected(owner, for_good):
            seat = seat_of(match, owner)
            return deadlines.leaving(match, seat, at.host, at.now, for_good=for_good)
        case ServersGone(hosts):
            return deadlines.orphaned(match, hosts)
        case CheckClocks():
            return deadlines.overdue(match, at.now, at.resumed, at.here, at.host)
        case _:
            assert_never(request)


def _anybody(names: Sequence[str]) -> int:
    return SystemRandom().randrange(len(names))


def seating(match: Match, sit: Sit) -> list[Entry]:
    entries: list[Entry] = [*sit.invited, *sit.players]
    seats = [*match.seats, *sit.players]
    if len(seats) != match.rules.players:
        return entries
    owners, terms = [owner_of(seat) for seat in seats], match.opened.invitation
    first = terms.first if terms else sit.first
    entries.append(Started(owners.index(first) if first and first in owners else _anybody(owners)))
    if terms and sit.in_person:
        newcomers = range(len(match.seats), len(seats))
        entries += [Arrived(seat) for seat in newcomers if not seats[seat].level]
    return entries


def computers(level: str, how_many: int, host: str) -> list[Joined]:
    return [
        Joined(computer_name(level, number + 1), Role.COMPUTER, host, level)
        for number in range(how_many)
    ]


def renaming(match: Match, rename: Rename) -> list[Renamed]:
    seat = seat_of(match, rename.owner)
    if seat is None or match.names[seat] == rename.name:
        return []
    return [Renamed(seat, rename.name, rename.owner)]


def _joining(match: Match, sit: Sit, code: str) -> list[Entry]:
    if not match.seats:
        raise NotFound(f"game {code} was cancelled")
    owners = [owner_of(player) for player in sit.players]
    if any(seat_of(match, owner) is not None for owner in owners):
        raise Illegal("you have a seat in that game already")
    kept = [invited.name for invited in still_invited(match) if invited.key not in owners]
    if kept and len(match.seats) + len(owners) + len(kept) > match.rules.players:
        raise GameFull(f"that seat is kept for {' and '.join(kept)}")
    return seating(match, sit)


def _filling(match: Match, fill: Fill, host: str) -> list[Entry]:
    if match.game or match.ended:
        raise WrongPhase("the game has no empty seats")
    if match.opened.kind not in (Kind.PUBLIC, Kind.PRIVATE) or seat_of(match, fill.owner) != 0:
        raise Illegal("only whoever opened a game with CREATE can give its seats to the computer")
    entries = seating(
        match, Sit(computers(fill.level, match.rules.players - len(match.seats), host))
    )
    return [*entries, Arrived(0)] if match.opened.invitation else entries


def _standing_up(match: Match, owner: str) -> list[Entry]:
    for invited in still_invited(match):
        if invited.key == owner:
            return [Closed("declined", invited.name)]
    seat = seat_of(match, owner)
    if seat is None or seat not in match.seats_in():
        return []
    if seat in match.unseen:
        return deadlines.losing(match, [seat], Reason.LEFT)
    if match.game:
        raise WrongPhase("the game has begun: RESIGN gives it up")
    if match.invited:  # it was meant for just these players
        return [Closed("withdrawn", match.names[seat])]
    return match.giving_up([seat], Reason.LEFT)


def _arriving(match: Match, owner: str, away: Collection[str]) -> list[Entry]:
    seat, seats_in = seat_of(match, owner), match.seats_in()
    if seat is None or seat not in match.unseen or seat not in seats_in:
        return []
    if match.opened.kind is Kind.TOURNAMENT:  # which cannot wait for each in turn
        return [Arrived(seat)]
    # Whoever got tired of waiting must not lose on time for that.
    gone = [n for n in seats_in if n not in match.unseen and owner_of(match.seats[n]) in away]
    return [Arrived(seat), *map(Departed, gone)]


def _taking_a_hint(match: Match, owner: str) -> list[Entry]:
    seat = seat_of(match, owner)
    if not all(other.level for number, other in enumerate(match.seats) if number != seat):
        raise Illegal("hints are given only in a game against the computer")
    if match.game is None or not (turn := match.game.public.turn) or turn.seat != seat:
        raise NotYourTurn("a hint is given only when it is your turn to fire")
    return [] if match.hinted else [Hinted(turn.seat)]


def _calling_off(match: Match, owner: str, at: Circumstances) -> list[Entry]:
    seat, seats_in = seat_of(match, owner), match.seats_in()
    if match.game is None or seat not in seats_in:
        raise WrongPhase("you are not in a game under way")
    for other in seats_in:
        since = at.away.get(owner_of(match.seats[other]))
        if other != seat and deadlines.until_call_off(match, other, since, at.now) == 0:
            return match.giving_up(seats_in, Reason.ABORTED)
    raise Illegal(
        "a game can be called off only outside a tournament, and only if a player has never come, "
        "or has been away for a minute where there is no clock"
    )

"""What can be asked of a table: each function gives the entries that it comes to, and does no I/O.

It is called when its turn comes, with the match as it then stands. `owner` is a player's key.
"""

from collections.abc import Callable, Collection, Sequence
from random import SystemRandom

from battleship.core.causes import Cause
from battleship.core.errors import GameFull, Illegal, NotYourTurn, WrongPhase
from battleship.core.events import Reason
from battleship.core.log import (
    Arrived,
    Closed,
    Departed,
    Entry,
    Forfeited,
    Hinted,
    Invited,
    Joined,
    Kind,
    Left,
    Move,
    Present,
    Renamed,
    Role,
    Started,
)
from battleship.core.match import Match
from battleship.core.seats import ABSENT, Seat, State
from battleship.protocol.errors import NotFound
from battleship.protocol.names import computer_name
from battleship.store.clock import Clock

Entries = Sequence[Entry]
Action = Callable[..., Entries]

TOGETHER = 2000
"""Milliseconds for which a look counts as now. Whoever looked before that is asked again."""
# A table is made by replaying its log, so what is not a move must not make that grow for ever.
_MOST_SEAT_CHANGES = 1000


def nothing(match: Match, clock: Clock) -> Entries:
    return ()


def move(match: Match, clock: Clock, entry: Move) -> Entries:
    """Whoever places or fires is looking."""
    if match.running or isinstance(entry, Forfeited):
        return (entry,)
    return [*look(match, clock, [match.seats[entry.seat].owner]), entry]


def sit(
    match: Match,
    clock: Clock,
    players: Sequence[Joined],
    invited: Sequence[Invited] = (),
    first: str | None = None,
) -> Entries:
    """If that fills the game it begins, with the player `first` or else anybody."""
    if match.seat_changes and match.ended:
        raise NotFound("that game was cancelled")
    owners = [seat.owner for seat in (*match.seats, *map(Seat.of, players))]
    if len(set(owners)) < len(owners):
        raise Illegal("you have a seat in that game already")
    kept = [seat.name for seat in match.still_invited() if seat.owner not in owners]
    if kept and len(owners) + len(kept) > match.rules.players:
        raise GameFull(f"that seat is kept for {' and '.join(kept)}")
    entries: list[Entry] = [*invited, *players]
    if len(owners) == match.rules.players:
        first = match.opened.invitation.first if match.opened.invitation else first
        entries.append(Started(owners.index(first) if first in owners else _anybody(owners)))
    return entries


def _anybody(owners: Sequence[str]) -> int:
    return SystemRandom().randrange(len(owners))


def computers(level: str, how_many: int, host: str) -> list[Joined]:
    return [
        Joined(computer_name(level, number + 1), Role.COMPUTER, host, level)
        for number in range(how_many)
    ]


def fill(match: Match, clock: Clock, owner: str, level: str, host: str) -> Entries:
    """Give the empty seats to the computer."""
    if match.game or match.ended:
        raise WrongPhase("the game has no empty seats")
    if match.opened.kind not in (Kind.PUBLIC, Kind.PRIVATE) or match.seat_of(owner) != 0:
        raise Illegal("only whoever opened a game with CREATE can give its seats to the computer")
    return sit(match, clock, computers(level, match.rules.players - len(match.seats), host))


def look(match: Match, clock: Clock, owners: Collection[str]) -> Entries:
    """The game is on these players' screens."""
    seats = list(enumerate(match.seats))
    if not (come := [n for n, seat in seats if seat.state in ABSENT and seat.owner in owners]):
        return ()
    lately = clock.now() - TOGETHER
    stale = [n for n, seat in seats if seat.state is State.LOOKING and seat.looked < lately]
    return [*map(Departed, stale), *map(Arrived, come)]


def look_away(match: Match, clock: Clock, owner: str, host: str) -> Entries:
    """The player's connection to that server has left the table."""
    if (number := match.seat_of(owner)) is None or number not in match.seats_in():
        return ()
    if match.seats[number].is_tied(match.terms):
        return match.giving_up([number] * (match.seats[number].host == host), Reason.LEFT)
    return [Departed(number)] if match.seats[number].state is State.LOOKING else ()


def move_host(match: Match, clock: Clock, owner: str, host: str) -> Entries:
    seat = None if match.game else match.seat_of(owner)
    return () if seat is None or match.seats[seat].host == host else [Present(seat, host)]


def stand_up(match: Match, clock: Clock, owner: str) -> Entries:
    """Turn a seat down, or give one up before anything is at stake."""
    for kept in match.still_invited():
        if kept.owner == owner:
            return [Closed(Cause.DECLINED, kept.name)]
    if (number := match.seat_of(owner)) is None or number not in match.seats_in():
        return ()
    seat = match.seats[number]
    if match.game is None:
        arranged = match.invited and (number == 0 or any(k.owner == owner for k in match.invited))
        return [Closed(Cause.WITHDRAWN, seat.name) if arranged else Left(number)]
    if seat.state is not State.UNSEEN:
        raise WrongPhase("the game has begun: RESIGN gives it up")
    if match.terms.forfeit:
        return lose(match, clock, number, Reason.LEFT, Cause.WITHDRAWN)
    return void(match, clock, Cause.WITHDRAWN, seat.name)


def leave(match: Match, clock: Clock, owner: str, cause: Cause | None = None) -> Entries:
    """The player has gone for good."""
    number = match.seat_of(owner)
    if match.game is None or number is None or number not in match.seats_in():
        return stand_up(match, clock, owner)
    why = [Closed(cause, match.names[number])] if cause else []
    return [*why, Forfeited([number], Reason.LEFT)]


def void(match: Match, clock: Clock, cause: Cause, player: str | None = None) -> Entries:
    """End it with no result."""
    if match.ended:
        return ()
    closed = Closed(cause, player)
    return [closed, Forfeited(match.seats_in(), Reason.ABORTED)] if match.game else [closed]


def lose(match: Match, clock: Clock, number: int, reason: Reason, cause: Cause) -> Entries:
    return [Closed(cause, match.names[number]), Forfeited([number], reason)]


def until_call_off(match: Match, clock: Clock, number: int | None) -> int | None:
    """The milliseconds until that seat may end the game, if somebody else is holding it up."""
    if match.game is None or match.terms.forfeit or number not in match.seats_in():
        return None
    if set(match.absent) - {number} and not match.fired:
        return None if match.terms.queue else 0  # a quick match soon ends by itself
    other = match.waited_for(number)
    if number in match.awaited or other.state is not State.PLAYING or other.clock or other.level:
        return None
    return max(clock.pauses.deadline(other.since, match.opened.absence) - clock.now(), 0)


def call_off(match: Match, clock: Clock, owner: str) -> Entries:
    if (number := match.seat_of(owner)) is None or number not in match.seats_in() or not match.game:
        raise WrongPhase("you are not in a game under way")
    if until_call_off(match, clock, number) != 0:
        raise Illegal(
            "a game can be called off only outside a tournament, and only if another player is "
            "holding it up: by not coming, or by not moving for a long time where there is no clock"
        )
    return void(match, clock, Cause.CALLED_OFF, match.names[number])


def take_hint(match: Match, clock: Clock, owner: str) -> Entries:
    seat = match.seat_of(owner)
    if not all(other.level for number, other in enumerate(match.seats) if number != seat):
        raise Illegal("hints are given only in a game against the computer")
    if match.game is None or not (turn := match.game.public.turn) or turn.seat != seat:
        raise NotYourTurn("a hint is given only when it is your turn to fire")
    return () if match.hinted else [Hinted(turn.seat)]


def rename(match: Match, clock: Clock, owner: str, name: str) -> Entries:
    seat = match.seat_of(owner)
    if seat is None or match.ended or match.names[seat] == name:
        return ()
    return [Renamed(seat, name, owner)]


def servers_gone(match: Match, clock: Clock, hosts: Collection[str]) -> Entries:
    """For the seats that cannot outlive their server. Nobody is to blame."""
    seats = [(number, match.seats[number]) for number in match.seats_in()]
    lost = [n for n, seat in seats if seat.is_tied(match.terms) and seat.host in hosts]
    if lost and match.game:
        return void(match, clock, Cause.SERVER, match.names[lost[0]])
    return match.giving_up(lost, Reason.ABORTED)


def overdue(match: Match, clock: Clock) -> Entries:
    """What the time calls for."""
    if match.seat_changes > _MOST_SEAT_CHANGES and (match.absent or not match.game):
        return void(match, clock, Cause.RESTLESS)
    now, pauses, seats = clock.now(), clock.checked_pauses(), match.seats
    late = [
        number
        for number in sorted({*match.awaited, *match.absent})
        if not (seat := seats[number]).level and now >= pauses.deadline(seat.since, seat.allowed)
    ]
    if not late:
        return ()
    if match.game is None:
        return void(match, clock, Cause.LAPSED)
    if timed_out := [number for number in late if seats[number].timed]:
        return [Forfeited(timed_out, Reason.TIMEOUT)]
    if not (absent := [number for number in late if number in match.absent]):
        return void(match, clock, Cause.UNTOUCHED)
    if match.terms.forfeit:
        return [Closed(Cause.NO_SHOW, seats[absent[0]].name), Forfeited(absent, Reason.LEFT)]
    if unseen := [seats[n] for n in absent if match.terms.queue or seats[n].state is State.UNSEEN]:
        return void(match, clock, Cause.NO_SHOW, unseen[0].name)
    return void(match, clock, Cause.LAPSED)

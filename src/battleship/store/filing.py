"""What the store must know about a game besides its log: how to list it, and how it ended."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

from battleship.ai import LEVELS
from battleship.core.events import Out, Over
from battleship.core.game import Game
from battleship.core.log import Invited, Joined, Kind, Opened, Role, without_times
from battleship.core.match import Match
from battleship.core.news import Attendance, Begun, News
from battleship.core.rated import why_unrated
from battleship.core.rules import CLASSIC, Rules
from battleship.protocol.names import name_key
from battleship.store.records import Deserted, Ending, Listing, Standing, seat_claim

_RELISTING = frozenset({Begun, Attendance, Out, Over})


def needs_filing(match: Match, news: Sequence[News]) -> bool:
    """Whether this news changes who is in the game, or how far it has come."""
    for item in news:
        if type(item) in _RELISTING:
            return True
    return match.game is None


def waiting_claim(opened: Opened) -> str | None:
    """Held by a game until it begins, so that those who want the same one find it."""
    if opened.kind is Kind.QUICK:
        return _queue_claim(opened.rules)
    return rematch_claim(opened.origin) if opened.origin and opened.kind is Kind.REMATCH else None


def rematch_claim(game: str) -> str:
    return f"rematch {game}"


@lru_cache(maxsize=256)
def _queue_claim(rules: Rules) -> str:
    # Rules in full can be longer than an index entry.
    return f"queue {hashlib.sha256(f'{rules.essence} {rules.clock}'.encode()).hexdigest()[:32]}"


def key_of(seat: Joined) -> str | None:
    """The player's key in the store; the computer and anonymous bots have none."""
    return (seat.key or name_key(seat.name)) if seat.role in (Role.NAMED, Role.GUEST) else None


def owner_of(seat: Joined) -> str:
    """What tells a seat's player from all others, whatever they are called by now."""
    return key_of(seat) or seat.name


def seat_of(match: Match, owner: str | None) -> int | None:
    if owner is None:
        return None
    return next((n for n, seat in enumerate(match.seats) if owner_of(seat) == owner), None)


def keys_of(seats: Iterable[Joined]) -> list[str]:
    return [key for seat in seats if (key := key_of(seat))]


def still_invited(match: Match) -> list[Invited]:
    """Those who have not taken the seat that is kept for them."""
    if match.game or not (match.invited and match.seats):
        return []
    seated = keys_of(match.seats)
    return [invited for invited in match.invited if invited.key not in seated]


def filing_for(
    match: Match, news: Sequence[News], log: str, daily_cap: int
) -> Listing | Ending | Deserted:
    if not match.ended:
        return _listing(match, begun=any(isinstance(item, Begun | Attendance) for item in news))
    if match.game:
        return _ending(match, match.game, log, daily_cap)
    if (closed := match.closed) is None:
        return Deserted()
    others = keys_of(seat for seat in match.turned_away if seat.name != closed.by)
    return Deserted(others, closed.reason, closed.by)


def _listing(match: Match, *, begun: bool) -> Listing:
    seats = match.seats_in()
    keys = keys_of(match.seats[seat] for seat in seats if match.is_bound(seat))
    free = keys_of(match.seats[seat] for seat in seats if not match.is_bound(seat))
    invited = [each.key for each in still_invited(match)]
    claims = [seat_claim(key) for key in keys]
    if match.game is None and (claim := waiting_claim(match.opened)):
        claims.append(claim)
    return Listing(
        # Its seats are kept for others, so there is nothing to list until it begins.
        public=match.opened.public and (match.game is not None or not match.invited),
        started=match.game is not None,
        names=tuple(match.names),
        rules=match.rules.words,
        claims=claims,
        hosts=sorted({match.seats[seat].host for seat in seats if match.is_tied(seat)}),
        newly_playing=keys if begun else (),
        kept_for=free + invited,
    )


def _ending(match: Match, game: Game, log: str, daily_cap: int) -> Ending:
    outcome = game.public.outcome
    assert outcome is not None
    standings = [
        Standing(
            key=key_of(joined),
            won=seat == outcome.winner,
            shots=side.shots_fired,
            hits=side.hits_scored,
            anchor=(joined.level, LEVELS[joined.level].skill) if joined.level else None,
        )
        for seat, (joined, side) in enumerate(zip(match.seats, game.public.sides, strict=True))
    ]
    return Ending(
        log=without_times(log),
        names=match.names,
        rules="" if match.rules == CLASSIC else match.rules.words,  # most are, and it saves room
        winner=None if outcome.winner is None else match.names[outcome.winner],
        reason=outcome.reason,
        standings=standings,
        daily_cap=0 if why_unrated(match) else daily_cap,
        missed_by=keys_of(match.seats[seat] for seat in match.unseen if seat != outcome.winner),
        public=match.opened.public,
        lasted=match.at - match.begun_at,
    )

"""What the store must know about a game besides its log: how to list it, and how it ended."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

from battleship.ai import LEVELS
from battleship.core.events import Out, Over
from battleship.core.game import Game
from battleship.core.log import Joined, Kind, Opened, Role, without_times
from battleship.core.match import Match
from battleship.core.news import Begun, News
from battleship.core.rules import CLASSIC
from battleship.protocol.names import name_key
from battleship.store.records import Deserted, Ending, Listing, Standing, seat_claim

_RELISTING = frozenset({Begun, Out, Over})


def needs_filing(match: Match, news: Sequence[News]) -> bool:
    """Whether this news changes who is in the game, or how far it has come."""
    for item in news:
        if type(item) in _RELISTING:
            return True
    return match.game is None


def waiting_claim(opened: Opened) -> str | None:
    """Held by a game until it begins, so that those who want the same one find it."""
    if opened.kind is Kind.QUICK:
        return _queue_claim(opened.rules.words)
    return rematch_claim(opened.origin) if opened.origin and opened.kind is Kind.REMATCH else None


def rematch_claim(game: str) -> str:
    return f"rematch {game}"


@lru_cache(maxsize=256)
def _queue_claim(rules: str) -> str:
    # Rules in full can be longer than an index entry.
    return f"queue {hashlib.sha256(rules.casefold().encode()).hexdigest()[:32]}"


def key_of(seat: Joined) -> str | None:
    """The player's key in the store; the computer and anonymous bots have none."""
    return name_key(seat.name) if seat.role in (Role.NAMED, Role.GUEST) else None


def filing_for(
    match: Match, news: Sequence[News], log: str, daily_cap: int
) -> Listing | Ending | Deserted:
    if not match.ended:
        return _listing(match, begun=any(isinstance(item, Begun) for item in news))
    return _ending(match, match.game, log, daily_cap) if match.game else Deserted()


def _listing(match: Match, *, begun: bool) -> Listing:
    seats = match.seats_in()
    keys = [key for seat in seats if (key := key_of(match.seats[seat]))]
    claims = [seat_claim(key) for key in keys]
    if match.game is None and (claim := waiting_claim(match.opened)):
        claims.append(claim)
    return Listing(
        # A rematch has no seat for anybody else, so there is nothing to list until it begins.
        public=match.opened.public and (match.game is not None or not match.opened.origin),
        started=match.game is not None,
        names=tuple(match.names),
        rules=match.rules.words,
        claims=claims,
        hosts=sorted({match.seats[seat].host for seat in seats if match.is_tied(seat)}),
        newly_playing=keys if begun else (),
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
        daily_cap=daily_cap if outcome.winner is not None and _is_rated(match) else 0,
    )


def _is_rated(match: Match) -> bool:
    return (
        all(seat.role in (Role.NAMED, Role.COMPUTER) for seat in match.seats)
        and match.opened.kind in (Kind.QUICK, Kind.COMPUTER)
        and match.rules == CLASSIC
    )

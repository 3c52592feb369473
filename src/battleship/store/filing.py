"""What the store must know about a game besides its log: its seats' rows, its listing, its end."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

from battleship.ai import LEVELS
from battleship.core.causes import Cause
from battleship.core.game import Game
from battleship.core.log import Kind, Opened, without_times
from battleship.core.match import Match
from battleship.core.rated import why_unrated
from battleship.core.rules import CLASSIC, Rules
from battleship.core.seats import NEVER, TRANSITIONS, Seat, State
from battleship.store.ratings import pair_of
from battleship.store.records import Deserted, Ending, Listing, SeatRow, Standing
from battleship.store.seats import GONE


def filing_for(match: Match, log: str) -> Listing | Ending | Deserted:
    if not match.ended:
        return _listing(match)
    return _ending(match, match.game, log) if match.game else Deserted()


def counted(match: Match, per_day: int) -> tuple[str, int] | None:
    """The computer's rating is fixed, so nobody gains by playing it again and again."""
    if why_unrated(match) or (per_day and any(seat.level for seat in match.seats)):
        return None
    return pair_of(seat.owner for seat in match.seats), per_day


def claim_of(opened: Opened, players: Iterable[str]) -> str | None:
    """Held by a game until it begins, so that those who want the same one find it."""
    if opened.kind is Kind.QUICK:
        return queue_claim(opened.rules)
    owners = sorted(set(players))
    if len(owners) == opened.rules.players == 2:  # so two who challenge each other get one game
        return f"challenge {owners[0]} {owners[1]}"
    return f"rematch {opened.origin}" if opened.kind is Kind.REMATCH else None


@lru_cache(maxsize=256)
def queue_claim(rules: Rules) -> str:
    # Rules in full can be longer than an index entry.
    return f"queue {hashlib.sha256(f'{rules.essence} {rules.clock}'.encode()).hexdigest()[:32]}"


def _rules(match: Match) -> str:
    return (
        "" if match.rules.words == CLASSIC.words else match.rules.words
    )  # most are, and it saves room


def _listing(match: Match) -> Listing:
    seats = [match.seats[number] for number in match.seats_in()]
    hosts = sorted({seat.host for seat in seats if seat.is_tied(match.terms)})
    return Listing(
        # Its seats are kept for others, so there is nothing to list until it begins.
        public=match.opened.public and (match.game is not None or not match.invited),
        started=match.game is not None,
        names=tuple(match.names),
        rules=_rules(match),
        hosts=hosts,
        rests=not (match.running or hosts),
    )


def _ending(match: Match, game: Game, log: str) -> Ending:
    outcome = game.public.outcome
    assert outcome is not None
    standings = [
        Standing(
            key=seat.key,
            won=number == outcome.winner,
            shots=side.shots_fired,
            hits=side.hits_scored,
            anchor=(seat.level, LEVELS[seat.level].skill) if seat.level else None,
        )
        for number, (seat, side) in enumerate(zip(match.seats, game.public.sides, strict=True))
    ]
    return Ending(
        log=without_times(log),
        names=match.names,
        rules=_rules(match),
        winner=None if outcome.winner is None else match.names[outcome.winner],
        reason=outcome.reason,
        standings=standings,
        rated=why_unrated(match) is None,
        public=match.opened.public,
    )


def rows_of(match: Match, code: str, seq: int) -> list[SeatRow]:
    """For each player who has a part in the game, or whose part has only just ended."""
    opened = match.opened
    taking_part = [*(match.seats[number] for number in match.seats_in()), *match.still_invited()]
    seats = {seat.owner: seat for seat in (*match.changed, *taking_part) if seat.key}
    if not seats:
        return []
    unrated = why_unrated(match)
    made, names = match.at if match.game else match.opened_at, ",".join(match.names)
    about = opened.kind.value, opened.origin, unrated and unrated.value, names, _rules(match)
    return [
        SeatRow._make((key, code, seq, made, *_standing(match, seat), *_time(match, seat), *about))
        for key, seat in seats.items()
    ]


def _standing(match: Match, seat: Seat) -> tuple[str, str | None, str | None]:
    """The row's state, who and reason."""
    closed, number = match.closed, match.seat_of(seat.owner)
    own_doing = (
        closed and closed.by == seat.name and closed.reason in (Cause.WITHDRAWN, Cause.DECLINED)
    )
    if seat.state is State.NONE or (own_doing and seat.state in (State.CLOSED, State.MISSED)):
        return GONE, None, None
    if seat.state is State.INVITED:
        return "invited", match.names[0], None
    if seat.state is State.WAITING:
        return "waiting", next((kept.name for kept in match.still_invited()), None), None
    if match.game is None or number is None:
        assert closed is not None
        return "closed", closed.by, str(closed.reason)
    public = match.game.public
    outcome = public.outcome
    winner = None if outcome is None or outcome.winner is None else match.names[outcome.winner]
    if seat.state is State.MISSED and winner != seat.name:
        return "closed", None, "missed"
    if outcome:
        state = "ended" if winner is None else "won" if winner == seat.name else "lost"
        return state, winner, str(outcome.reason)
    if seat.state is State.OVER:
        return "lost", None, str(public.sides[number].out)
    if seat.state in (State.UNSEEN, State.AWAY):
        return "begun" if seat.state is State.UNSEEN else "away", None, None
    mover = match.waited_for(number)
    return (
        "playing" if mover is not seat else "turn" if public.turn else "placing",
        mover.name,
        None,
    )


def _time(match: Match, seat: Seat) -> tuple[int, int, int, int]:
    """The row's bound, since, allowed and timed."""
    if not TRANSITIONS[seat.state]:
        return 0, 0, NEVER, 0
    playing = seat.state is State.PLAYING
    shown = match.waited_for(match.seat_of(seat.owner)) if playing else seat
    return int(seat.binds(match.terms)), shown.since, shown.allowed, int(shown.timed)

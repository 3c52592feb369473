"""What a tournament reads from the log of one of its games."""

from collections.abc import Sequence
from typing import NamedTuple

from battleship.core.events import Reason
from battleship.core.log import Opened, read_entries
from battleship.core.match import Match
from battleship.core.replay import replay
from battleship.core.seats import Pauses, State
from battleship.tournament.log import Played


class Result(NamedTuple):
    played: Played
    missed: Sequence[str] = ()
    """Those who lost it by never coming."""
    timed_out: Sequence[str] = ()
    """Those whose own clock ran out, which may be because they have gone."""


def result_of(code: str, log: str, players: Sequence[str | None]) -> Result:
    """For a finished game, whose seats are those of `players`. Raises `Malformed`."""
    match = replay(log)
    if match.game is None or (outcome := match.game.public.outcome) is None:
        return Result(Played(code, None))
    losers = {key: match.seats[n] for n, key in enumerate(players) if key and n != outcome.winner}
    called_off = outcome.reason == Reason.ABORTED
    missed = [key for key, seat in losers.items() if seat.state is State.MISSED and not called_off]
    on_time = outcome.reason == Reason.TIMEOUT and not match.closed
    timed_out = [key for key in losers if on_time and key not in missed]
    if outcome.winner is None:
        return Result(Played(code, None), missed, timed_out)
    sides = match.game.public.sides
    played = Played(
        code,
        players[outcome.winner],
        no_show=bool(missed),
        shots=[side.shots_fired for side in sides],
        hits=[side.hits_scored for side in sides],
    )
    return Result(played, missed, timed_out)


def time_taken(log: str, now: int, pauses: Pauses) -> list[int]:
    """For how many milliseconds the game has waited for each player, outside any outage."""
    (at, opened), *entries = read_entries(log)
    assert isinstance(opened, Opened)
    match, taken = Match(opened, at), [0, 0]
    outages = [(began, ended) for began, ended in pauses.spans if ended > at]

    def charge(until: int) -> None:
        since = match.at
        lost = sum(max(min(ended, until) - max(began, since), 0) for began, ended in outages)
        for number in match.awaited:
            taken[number] += until - since - lost

    for delay, entry in entries:
        charge(match.at + delay)
        match.apply_stored(delay, entry)
    charge(max(now, match.at))
    return taken


def slower_seat(log: str, now: int, pauses: Pauses) -> int:
    """If the two have taken just as long, it is the one who had the first shot."""
    one, other = time_taken(log, now, pauses)
    return replay(log).first if one == other else int(other > one)

"""What a tournament reads from the log of one of its games."""

from collections.abc import Sequence

from battleship.core.log import Fired, Laid, read_entries
from battleship.core.match import Match
from battleship.core.seats import State
from battleship.tournament.log import Played


def result_of(code: str, log: str, players: Sequence[str | None]) -> Played:
    """For a finished game, whose seats are those of `players`. Raises `Malformed`."""
    match, _ = Match.replay(log)
    outcome = match.game.public.outcome if match.game else None
    if match.game is None or outcome is None or outcome.winner is None:
        return Played(code, None)
    sides = match.game.public.sides
    return Played(
        code,
        players[outcome.winner],
        no_show=match.seats[1 - outcome.winner].state is State.MISSED,
        shots=[side.shots_fired for side in sides],
        hits=[side.hits_scored for side in sides],
    )


def slower_seat(log: str, now: int) -> int:
    """Which of a live game's two players has kept the other waiting for longer."""
    match, _ = Match.replay(log)
    # More than a clock is the server's outage, not the player's time.
    longest = (match.rules.clock or 0) * 1000 or now
    taken, waited = [0, 0], 0
    for delay, entry in list(read_entries(log))[1:]:
        waited += delay
        if isinstance(entry, Fired | Laid):
            taken[entry.seat] += min(waited, longest)
            waited = 0
    for seat in match.awaited:
        taken[seat] += min(waited + now - match.at, longest)
    return int(taken[1] > taken[0])

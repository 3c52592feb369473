"""The review of a finished game. Importing its modules loads NumPy."""

from collections.abc import Iterator

from battleship.core.finished import FinishedGame

_SHOTS_A_PART = 48


def parts_of(game: FinishedGame) -> Iterator[range]:
    """Runs of turns, each quick to judge, so that a server can do other work between them."""
    start = shots = 0
    for end, turn in enumerate(game.turns, 1):
        shots += len(turn)
        if shots >= _SHOTS_A_PART or end == len(game.turns):
            yield range(start, end)
            start, shots = end, 0

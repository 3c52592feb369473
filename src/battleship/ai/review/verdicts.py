"""Dividing a review into parts, and adding up what was found in them."""

from collections.abc import Iterator, Mapping
from math import fsum

from battleship.core.finished import FinishedGame
from battleship.core.review import Review, ReviewedPlayer, ReviewedShot

_SHOTS_A_PART = 48
_COSTLY = 0.3
_MOST_COSTLY, _MOST_OF_A_KIND = 4, 2


def parts_of(game: FinishedGame) -> Iterator[range]:
    """Runs of turns, each quick to judge, so that a server can do other work between them."""
    start = shots = 0
    for end, turn in enumerate(game.turns, 1):
        shots += len(turn)
        if shots >= _SHOTS_A_PART or end == len(game.turns):
            yield range(start, end)
            start, shots = end, 0


def conclude(game: FinishedGame, shots: list[ReviewedShot], hidden: Mapping[int, float]) -> Review:
    players = []
    for seat, name in enumerate(game.names):
        own = [each for each in shots if each.shot.seat == seat]
        _mark_the_costliest(own)
        cost, luck = fsum(each.cost for each in own), fsum(each.luck for each in own)
        skill = round(100 * (1 - cost / len(own)), 1) if own else None
        figures = skill, round(cost, 2), round(luck, 2), hidden.get(seat)
        players.append(ReviewedPlayer(name, len(own), *figures))
    return Review(game.rules, players, game.winner, game.fleets, shots)


def _mark_the_costliest(shots: list[ReviewedShot]) -> None:
    """Few of one kind, so that one lesson is not repeated at the expense of another."""
    marked: list[str | None] = []
    for shot in sorted(shots, key=lambda shot: -shot.cost):
        room = len(marked) < _MOST_COSTLY and marked.count(shot.mistake) < _MOST_OF_A_KIND
        if room and shot.cost >= _COSTLY:
            shot.costly = True
            marked.append(shot.mistake)

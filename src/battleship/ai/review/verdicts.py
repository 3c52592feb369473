"""Dividing a review into parts, and adding up what was found in them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import fsum, log, log1p

from battleship.ai.levels import LEVELS
from battleship.core.events import Result
from battleship.core.finished import FinishedGame
from battleship.core.review import Review, ReviewedPlayer, ReviewedShot, costliest

_SHOTS_A_PART = 48
_ADVANTAGES = (3, 10, 100)  # how many times better a knowing shooter's odds of a hit might be
# How many times likelier knowledge must make the results than luck does. Luck alone gets there in
# less than one game in so many. A computer that studies its opponents needs less proof.
_PROOF, _PROOF_OF_LEARNING = 10_000, 100


def parts_of(game: FinishedGame) -> Iterator[range]:
    """Runs of turns, each quick to judge, so that a server can do other work between them."""
    start = shots = 0
    for end, turn in enumerate(game.turns, 1):
        shots += len(turn)
        if shots >= _SHOTS_A_PART or end == len(game.turns):
            yield range(start, end)
            start, shots = end, 0


def conclude(game: FinishedGame, shots: list[ReviewedShot], hidden: Mapping[int, float]) -> Review:
    learners = {name for name, level in LEVELS.items() if level.learns}
    players = []
    for seat, name in enumerate(game.names):
        own = [each for each in shots if each.shot.seat == seat]
        learns = bool(game.seats) and game.seats[seat].level in learners
        foresaw = tuple(game.names[target] for target in _foreseen(own, learns=learns))
        for index in () if learns and foresaw else costliest(shots, seat):
            shots[index].costly = True
        cost, luck = fsum(each.cost for each in own), fsum(each.luck for each in own)
        skill = round(100 * (1 - cost / len(own)), 1) if own else None
        figures = skill, round(cost, 2), round(luck, 2), hidden.get(seat)
        players.append(ReviewedPlayer(name, len(own), *figures, learns, foresaw))
    return Review(game.rules, players, game.winner, game.fleets, shots)


def _foreseen(shots: Sequence[ReviewedShot], *, learns: bool) -> list[int]:
    """The seats at which these shots hit too often for their chances."""
    evidence: defaultdict[int, list[float]] = defaultdict(lambda: [0.0] * len(_ADVANTAGES))
    for each in shots:
        hit = each.shot.result is not Result.MISS
        for number, advantage in enumerate(_ADVANTAGES):
            ratio = hit * log(advantage) - log1p((advantage - 1) * each.chance)
            evidence[each.shot.target][number] += ratio
    enough = log(len(_ADVANTAGES) * (_PROOF_OF_LEARNING if learns else _PROOF))
    return sorted(target for target, ratios in evidence.items() if max(ratios) >= enough)

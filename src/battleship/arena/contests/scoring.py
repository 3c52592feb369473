"""Shots to sink a fleet, and the score that they come to: for the range, `score` and a league."""

import statistics
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from battleship.arena.bots.specs import Dummy
from battleship.arena.contests import stats
from battleship.arena.contests.contest import Json
from battleship.arena.play.records import SeatResult, with_clock
from battleship.core.board import Board
from battleship.core.errors import BattleshipError
from battleship.core.rules import CLASSIC, Rules

USUAL_FLEETS, MOST_FLEETS = 1000, 100_000
"""A good bot's shots have a standard deviation of 9, so its mean is then known to within 0.3."""
LEAST_BUDGET = 30
CLASSIC_MEANS = {"easy": 59.97, "medium": 49.92, "hard": 43.75, "expert": 43.76}
"""As docs/playing/opponents.md has them. They are far more exact than one run could measure."""

End = str | float
"""Of the scale: a level, or a mean number of shots."""


def usual_budget(clock: float) -> float:
    return max(LEAST_BUDGET, 3 * clock)


def target(rules: Rules, seed: int, number: int) -> Dummy:
    return Dummy(Board.random(rules, Random(f"{seed} {number}")))


def shots_taken(shooter: SeatResult, rules: Rules) -> int:
    """A forfeit counts as a whole board, or a bot could gain by leaving a game that goes badly."""
    return len(shooter.shots if shooter.won else rules.cells)


class Shots(list[int]):
    """What one shooter took for each fleet."""

    def with_the_rest_forfeited(self, fleets: int, rules: Rules) -> "Shots":
        return Shots(self + [len(rules.cells)] * (fleets - len(self)))

    def summary(self) -> Json:
        return {
            "mean_shots": statistics.fmean(self) if self else None,
            "standard_error": stats.standard_error(self),
            "median_shots": statistics.median(self) if self else None,
            "histogram": {str(shots): games for shots, games in sorted(Counter(self).items())},
        }


@dataclass(frozen=True, slots=True)
class Mark:
    """Rounded as it is shown, so that a pass mark means what it seems to. Errors are standard."""

    score: float
    score_error: float
    mean_shots: float
    shots_error: float
    zero_shots: float
    full_shots: float


@dataclass(frozen=True, slots=True)
class Scale:
    zero: End = "random"
    full: End = "hard"

    def levels_to_measure(self, rules: Rules) -> list[str]:
        """These must shoot at the fleets too. Raises `BattleshipError` if it can tell no score."""
        zero, full = (_known(end, rules) for end in (self.zero, self.full))
        if self.zero == self.full or (zero is not None and full is not None):
            _check_order(zero or 0, full or 0)
        return [str(end) for end in (self.zero, self.full) if _known(end, rules) is None]

    def mark(
        self, shots: Shots, fleets: int, rules: Rules, levels: Mapping[str, Shots]
    ) -> Mark | None:
        """None until it and the `levels` to measure have shot at all the fleets."""
        measured = {name: levels[name] for name in self.levels_to_measure(rules)}
        if not fleets or any(len(each) < fleets for each in (shots, *measured.values())):
            return None
        zero, full = (
            statistics.fmean(measured[str(end)]) if (known := _known(end, rules)) is None else known
            for end in (self.zero, self.full)
        )
        _check_order(zero, full)
        mean, error = statistics.fmean(shots), stats.standard_error(shots) or 0
        points = 100 / (zero - full)
        score = min(max((zero - mean) * points, 0.0), 100.0)
        in_shots = (round(figure, 2) for figure in (mean, error, zero, full))
        return Mark(round(score, 1), round(error * points, 1), *in_shots)


def _known(end: End, rules: Rules) -> float | None:
    if not isinstance(end, str):
        return end
    if end == "random":  # the expected place of the last ship's cell in a shuffled board
        hits = sum(rules.lengths.values())
        return hits * (len(rules.cells) + 1) / (hits + 1)
    return CLASSIC_MEANS[end] if with_clock(rules, CLASSIC.clock) == CLASSIC else None


def _check_order(zero: float, full: float) -> None:
    if full >= zero:
        raise BattleshipError("--full must stand for fewer shots than --zero does")

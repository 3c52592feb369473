"""Ratings on the Elo scale, fitted to all the games at once (Bradley and Terry's model)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from battleship.arena.contests.stats import Z

AVERAGE = 1500
_ELO = 400 / math.log(10)
# Ratings are taken to be spread this widely before any game is seen. It hardly moves them, but
# keeps that of an entry which wins every game finite.
_SPREAD = 600 / _ELO
_MOST_STEPS = 100


class Rating(NamedTuple):
    value: int
    low: int
    high: int


class Ratings:
    def __init__(self, wins: Sequence[Sequence[int]]) -> None:
        """`wins[a][b]` is how often entry number `a` has beaten entry number `b`."""
        size = len(wins)
        won = np.array(wins, dtype=float).reshape(size, size)
        games, strengths = won + won.T, np.zeros(size)
        for _ in range(_MOST_STEPS):  # Newton's method
            chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
            slope = (won - games * chances).sum(axis=1) - strengths / _SPREAD**2
            weights = games * chances * (1 - chances)
            curvature = np.diag(weights.sum(axis=1) + 1 / _SPREAD**2) - weights
            step = np.linalg.solve(curvature, slope)
            longest = np.abs(step).max(initial=0)
            strengths += step / max(longest, 1)
            if longest < 1e-9:
                break
        self._values = _ELO * strengths
        from_average = np.eye(size) - 1 / max(size, 1)
        self._covariance = _ELO**2 * from_average @ np.linalg.inv(curvature) @ from_average

    def of(self, entry: int) -> Rating:
        """With its 95% interval."""
        value = AVERAGE + self._values[entry]
        margin = Z * math.sqrt(self._covariance[entry, entry])
        return Rating(round(value), round(value - margin), round(value + margin))

    def differ(self, one: int, other: int) -> bool:
        """Whether the gap between two entries is more than noise, at 95%."""
        covariance = self._covariance
        variance = covariance[one, one] + covariance[other, other] - 2 * covariance[one, other]
        return bool((self._values[one] - self._values[other]) ** 2 > Z**2 * variance)

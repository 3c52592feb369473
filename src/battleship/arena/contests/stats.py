"""How sure a result is. Every interval and verdict is at 95%."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

RISK = 0.05
Z = statistics.NormalDist().inv_cdf(1 - RISK / 2)
# The sequential test weighs win rates as Beta(10, 10) does: mostly from 30% to 70%. Lopsided
# matches end soon whatever the choice, so it is made for the close ones.
_PRIOR = 10
_FEWEST_TO_COMPARE = 5


class Interval(NamedTuple):
    low: float
    high: float


def exact_interval(wins: int, losses: int) -> Interval:
    """Of the win rate, after a number of games fixed beforehand (Clopper and Pearson)."""
    return _interval(wins, losses, lambda won, lost, rate: _tail(won, lost, rate) <= RISK / 2)


def anytime_interval(wins: int, losses: int) -> Interval:
    """Of the win rate, however often it was looked at before stopping (Robbins's mixture)."""
    return _interval(wins, losses, _ruled_out)


def is_surely_stronger(wins: int, losses: int) -> bool:
    """The sequential test: whether `anytime_interval` lies wholly above a half."""
    return wins > losses and _ruled_out(wins, losses, 0.5)


def _ruled_out(wins: int, losses: int, rate: float) -> bool:
    """The chance that the true rate is ever ruled out is under `RISK` (Ville's inequality)."""
    on_average = _log_beta(_PRIOR + wins, _PRIOR + losses) - _log_beta(_PRIOR, _PRIOR)
    return on_average - _log_likelihood(wins, losses, rate) >= -math.log(RISK)


def _tail(wins: int, losses: int, rate: float) -> float:
    """The chance of this many wins or more, for a `rate` below the one seen."""
    ways = -math.log(wins + losses + 1) - _log_beta(wins + 1, losses + 1)
    total = term = math.exp(ways + _log_likelihood(wins, losses, rate))
    while losses and term > total * 1e-12:
        term *= losses / (wins + 1) * rate / (1 - rate)
        total, wins, losses = total + term, wins + 1, losses - 1
    return total


def _log_likelihood(wins: int, losses: int, rate: float) -> float:
    return wins * math.log(rate) + losses * math.log1p(-rate)


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _interval(wins: int, losses: int, too_low: Callable[[int, int, float], bool]) -> Interval:
    def lower_bound(won: int, lost: int) -> float:
        if not won:
            return 0
        low, high = 0.0, won / (won + lost)
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (middle, high) if too_low(won, lost, middle) else (low, middle)
        return low

    return Interval(lower_bound(wins, losses), 1 - lower_bound(losses, wins))


def elo(win_rate: float) -> float | None:
    """The rating difference that predicts this win rate. A clean sweep has none."""
    return 400 * math.log10(win_rate / (1 - win_rate)) if 0 < win_rate < 1 else None


@dataclass(frozen=True, slots=True)
class Sprt:
    """Wald's test of whether a lead is `elo0` (H0) or `elo1` (H1). Its risks are its own."""

    elo0: float
    elo1: float
    alpha: float = RISK
    """The chance of H1 if the lead is `elo0`."""
    beta: float = RISK
    """The chance of H0 if it is `elo1`."""

    @property
    def bounds(self) -> Interval:
        alpha, beta = self.alpha, self.beta
        return Interval(math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha))

    def llr(self, wins: int, losses: int) -> float:
        """The log of how much likelier H1 makes this score than H0 does."""
        low, high = (1 / (1 + 10 ** (-lead / 400)) for lead in (self.elo0, self.elo1))
        return _log_likelihood(wins, losses, high) - _log_likelihood(wins, losses, low)

    def verdict(self, wins: int, losses: int) -> Literal["H0", "H1"] | None:
        llr, (low, high) = self.llr(wins, losses), self.bounds
        return "H1" if llr >= high else "H0" if llr <= low else None


def standard_error(sample: Sequence[int]) -> float | None:
    return statistics.stdev(sample) / math.sqrt(len(sample)) if len(sample) > 1 else None


def means_differ(one: Sequence[int], other: Sequence[int]) -> bool:
    """Welch's test, with the smaller sample's degrees of freedom, which errs towards no."""
    if (fewest := min(len(one), len(other))) < _FEWEST_TO_COMPARE:
        return False
    error = math.hypot(standard_error(one) or 0, standard_error(other) or 0)
    return abs(statistics.fmean(one) - statistics.fmean(other)) > _student(fewest - 1) * error


def mean_interval(sample: Sequence[int]) -> Interval | None:
    """Student's. None if the sample is too small to say."""
    if len(sample) < _FEWEST_TO_COMPARE:
        return None
    mean, reach = (
        statistics.fmean(sample),
        _student(len(sample) - 1) * (standard_error(sample) or 0),
    )
    return Interval(mean - reach, mean + reach)


def _student(freedom: int) -> float:
    """The critical value of Student's t, by Fisher's expansion."""
    z = Z
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)

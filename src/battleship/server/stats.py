"""Counts for `/metrics`, as plain numbers: a Prometheus counter would take a lock on every move."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field

COMMIT_BOUNDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5)


@dataclass(slots=True)
class Stats:
    moves: int = 0
    games_started: int = 0
    games_finished: Counter[str] = field(default_factory=Counter)
    """By reason."""
    refusals: Counter[str] = field(default_factory=Counter)
    """By error code."""
    connections: Counter[str] = field(default_factory=Counter)
    """Open now, by port."""
    commits: list[int] = field(default_factory=lambda: [0] * (len(COMMIT_BOUNDS) + 1))
    commit_seconds: float = 0.0

    def count_commit(self, seconds: float) -> None:
        self.commits[bisect_left(COMMIT_BOUNDS, seconds)] += 1
        self.commit_seconds += seconds

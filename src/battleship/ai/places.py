"""Every place that a ship can have under some rules, as arrays of [length, place].

Places are in the order of `odds.py`, with its start and line as one axis.
"""

from functools import lru_cache

import numpy as np

from battleship.ai.odds import Array, chart_for
from battleship.core.rules import Rules, restore_rules
from battleship.core.ships import Ship


class Places:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.chart = chart_for(rules)
        side, lengths = self.chart.side, self.chart.lengths[:, None]
        start, line = np.divmod(np.tile(np.arange(2 * side * side), (len(lengths), 1)), 2 * side)
        self.vertical = line < side
        self.top = np.where(self.vertical, start, line - side)
        self.left = np.where(self.vertical, line, start)
        self.bottom = self.top + (lengths - 1) * self.vertical
        self.right = self.left + (lengths - 1) * ~self.vertical
        on_board = (self.bottom < rules.rows) & (self.right < rules.cols)
        self.real = on_board & ~(self.vertical & (lengths == 1))
        """The places on the board, each once: a ship of one cell counts as horizontal."""
        self.even = self.shares(self.real)
        """Each place's chance, if all are equally likely."""
        self.index = self.chart.index

    def shares(self, weights: Array) -> Array:
        """Scaled so that each length's real places add up to 1."""
        real = weights * self.real
        shares: Array = (real / real.sum(axis=-1, keepdims=True)).astype(np.float32)
        return shares

    def gaps(self, ship: Ship) -> tuple[Array, Array]:
        """How many rows and how many columns each place is from that ship. Neighbours are 1."""
        bow, stern = ship.bow, ship.stern
        down = np.maximum(np.maximum(self.top - stern.row, bow.row - self.bottom), 0)
        across = np.maximum(np.maximum(self.left - stern.col, bow.col - self.right), 0)
        return down, across


def places_for(rules: Rules) -> Places:
    return _places(rules.words)


@lru_cache(maxsize=8)
def _places(words: str) -> Places:
    return Places(restore_rules(words))

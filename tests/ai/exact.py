"""Chances found the slow and obvious way, to check the quick ones against."""

from itertools import product

import numpy as np

from battleship.core.view import HIT, UNSHOT
from tests.ai.practice import every_place


def exact_chances(view, target):
    """For each cell, the share of the fleets that fit the view which have a ship there."""
    rules, side = view.rules, view.sides[target]
    marks = dict(zip(rules.cells, side.marks, strict=True))
    hits = {cell for cell, mark in marks.items() if mark == HIT}
    unshot = {cell for cell, mark in marks.items() if mark == UNSHOT}

    def with_berth(ship):
        cells = set(ship.cells)
        return cells, cells if rules.touch else set(ship.surroundings(rules.rows, rules.cols))

    options = [[with_berth(ship)] for ship in side.sunk]
    for length in view.afloat(target).values():
        places = map(with_berth, every_place(rules, length))
        options.append([p for p in places if p[0] <= hits | unshot and p[0] & unshot])
    counts, fleets = dict.fromkeys(rules.cells, 0), 0
    for fleet in product(*options):
        taken = set()
        for cells, berth in fleet:
            if not taken.isdisjoint(berth):
                break
            taken |= cells
        else:
            if hits <= taken:
                fleets += 1
                for cell in taken & unshot:
                    counts[cell] += 1
    return np.array(list(counts.values())) / fleets

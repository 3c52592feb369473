"""Chances found the slow and obvious way, to check the quick ones against."""

from itertools import product

import numpy as np

from battleship.core.events import Result
from battleship.core.view import MISS, UNSHOT
from tests.ai.practice import every_place


def exact_chances(view, target):
    """For each cell, the share of the fleets that fit the view which have a ship there."""
    rules, side = view.rules, view.sides[target]
    marks = dict(zip(rules.cells, side.marks, strict=True))
    unshot = {cell for cell, mark in marks.items() if mark == UNSHOT}
    hits = {cell for cell, mark in marks.items() if mark not in (UNSHOT, MISS)}

    def with_berth(ship):
        cells = set(ship.cells)
        return cells, cells if rules.touch else set(ship.surroundings(rules.rows, rules.cols))

    def would_have_said_so(ship_id, cells):
        if rules.tell == "cells":
            return bool(cells & unshot)
        own = [shot for shot in side.struck if shot.cell in cells]
        for number, shot in enumerate(own, 1):
            sinks = number == len(cells) and rules.tell != "hit"
            name = ship_id if sinks or rules.tell == "ship" else None
            if (shot.result is Result.SUNK, shot.named) != (sinks, name):
                return False
        return True

    shown = {ship.id: ship for ship in side.sunk if rules.tell == "cells"}
    options = [[with_berth(ship)] for ship in shown.values()]
    for ship_id in rules.lengths.keys() - shown:
        places = map(with_berth, every_place(rules, rules.lengths[ship_id]))
        options.append(
            [p for p in places if p[0] <= hits | unshot and would_have_said_so(ship_id, p[0])]
        )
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

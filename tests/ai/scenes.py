"""Positions drawn as pictures."""

from battleship.core.events import Result, Shot, Turn
from battleship.core.rules import Rules
from battleship.core.ships import SYMBOLS, Ship
from battleship.core.view import View


def scene(words, *pictures, shots=1):
    """Seat 0's turn, with a picture of each opponent's waters.

    `-` is a miss, `X` a hit and an id a sunk ship. Anything else is unshot: see `marked`.
    """
    rows = pictures[0].split()
    rules = Rules.parse(f"{words} size={len(rows)}x{len(rows[0])} players={len(pictures) + 1}")
    view = View(rules, 0)
    for seat, picture in enumerate(pictures, 1):
        for sign, result in (("-", Result.MISS), ("X", Result.HIT)):
            for cell in marked(view, picture, sign):
                view.apply(Shot(0, seat, cell, result))
        for ship_id, length in rules.lengths.items():
            if cells := sorted(marked(view, picture, SYMBOLS[ship_id])):
                ship = Ship(ship_id, length, cells[0], cells[0].col == cells[-1].col)
                for cell in cells[:-1]:
                    view.apply(Shot(0, seat, cell, Result.HIT))
                view.apply(Shot(0, seat, cells[-1], Result.SUNK, ship))
    view.apply(Turn(0, shots))
    return view


def marked(view, picture, sign="*"):
    signs = "".join(picture.split())
    return {cell for cell, drawn in zip(view.rules.cells, signs, strict=True) if drawn == sign}

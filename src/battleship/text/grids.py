"""A view drawn in plain text, for `nc` and the line-mode client."""

from collections.abc import Sequence
from itertools import zip_longest

from battleship.core.board import Board
from battleship.core.cells import column_name
from battleship.core.view import HIT, MISS, SUNK, View

LEGEND = ". not shot   ~ miss   X hit   # sunk   1-9 a-z ship"

_GLYPHS = {MISS: "~", HIT: "X", SUNK: "#"}
_GUTTER = "    "
_WIDTH = 78


def draw_view(view: View, names: Sequence[str]) -> list[str]:
    """Every player's waters, the viewer's first, side by side as far as they fit."""
    seats = sorted(range(len(view.sides)), key=lambda seat: seat != view.seat)
    blocks = [_draw_side(view, seat, names[seat]) for seat in seats]
    width = max(len(line) for block in blocks for line in block)
    across = max(1, (_WIDTH + len(_GUTTER)) // (width + len(_GUTTER)))
    lines = []
    for start in range(0, len(blocks), across):
        for parts in zip_longest(*blocks[start : start + across], fillvalue=""):
            lines.append(_GUTTER.join(part.ljust(width) for part in parts).rstrip())
    return lines


def draw_board(board: Board) -> list[str]:
    return _draw_grid(str(board).replace("0", "."), board.cols)


def _draw_side(view: View, seat: int, name: str) -> list[str]:
    side = view.sides[seat]
    beneath = str(side.board).replace("0", ".") if side.board else "." * len(side.marks)
    glyphs = "".join(
        _GLYPHS.get(mark, under) for mark, under in zip(side.marks, beneath, strict=True)
    )
    afloat = " ".join(map(str, view.afloat(seat).values())) or "none"
    title = f"{name} (you)" if seat == view.seat else name
    return [f"   {title}", *_draw_grid(glyphs, view.rules.cols), f"   afloat: {afloat}"]


def _draw_grid(glyphs: str, cols: int) -> list[str]:
    rows = (glyphs[start : start + cols] for start in range(0, len(glyphs), cols))
    header = "   " + " ".join(map(column_name, range(cols)))
    return [header, *(f"{number:>2} {' '.join(row)}" for number, row in enumerate(rows))]

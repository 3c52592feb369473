"""The one notation for a square: column letters, then the row from 0. `A0` is top left."""

import re
from functools import lru_cache
from typing import NamedTuple

from battleship.core.errors import Malformed
from battleship.core.text import quote

_CELL = re.compile(r"([A-Za-z]{1,6})([0-9]{1,9})")


class Cell(NamedTuple):
    row: int
    col: int

    @staticmethod
    def parse(text: str) -> "Cell":
        """Read `B4` or `b4`. Whether it lies on a given board is not checked here."""
        return parse_cell(text)

    def __str__(self) -> str:
        return cell_name(self)


cell_at = lru_cache(maxsize=1024, typed=True)(Cell)
"""One object for each cell, since finding an object itself in a dict is quickest."""


@lru_cache(maxsize=2048)
def parse_cell(text: str) -> Cell:
    found = _CELL.fullmatch(text)
    if not found:
        column = "the column" if text.isascii() else "the column in Latin letters"
        raise Malformed(f"{quote(text)} is not a cell: give {column}, then the row, like B4")
    col = 0
    for letter in found[1].upper():
        col = col * 26 + ord(letter) - ord("A") + 1
    return cell_at(int(found[2]), col - 1)


@lru_cache(maxsize=1024)
def cell_name(cell: Cell) -> str:
    return f"{column_name(cell.col)}{cell.row}"


def column_name(col: int) -> str:
    """0 is `A`, 25 is `Z`, 26 is `AA`."""
    name = ""
    while col >= 0:
        col, letter = divmod(col, 26)
        name = chr(ord("A") + letter) + name
        col -= 1
    return name

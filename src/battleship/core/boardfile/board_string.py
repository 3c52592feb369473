"""The two 100-character boards of the raw protocol, for `verify --raw` and `display --raw`."""

from battleship.core.board import Board, parse_grid
from battleship.core.errors import Malformed
from battleship.core.rules import CLASSIC
from battleship.core.text import quote
from battleship.core.validation import BadBoard, Fault
from battleship.core.view import HIT, MISS, SUNK, UNSHOT

_MARKS = bytes([UNSHOT, MISS, HIT, SUNK]).decode()


def has_shots(text: str) -> bool:
    """Whether this is meant as a battle board: it shows shots, and no ship."""
    return any(mark in text for mark in _MARKS[1:]) and not any(id_ in text for id_ in "123456789")


def battle_marks(text: str) -> bytes:
    """Raises `Malformed` unless this is a battle board."""
    if len(text) != len(CLASSIC.cells):
        raise Malformed(f"a battle board has {len(CLASSIC.cells)} characters, not {len(text)}")
    for cell, char in zip(CLASSIC.cells, text, strict=True):
        if char not in _MARKS:
            raise Malformed(f"{quote(char)} at {cell} is none of {' '.join(_MARKS)}")
    return text.encode()


def survey(text: str) -> tuple[list[int], tuple[Fault, ...]]:
    """An initial board's ids, and all that a server would refuse in it. Raises `Malformed`."""
    grid = parse_grid(text, CLASSIC)
    try:
        Board.parse(text, CLASSIC)
    except BadBoard as error:
        return grid, error.faults
    return grid, ()


def explain(fault: Fault) -> str:
    """With the place in the string, since that is what a bot's author counts in."""
    where = f"index {CLASSIC.cells.index(fault.cells[0])}: " if fault.cells else ""
    return where + fault.explain(CLASSIC.label)

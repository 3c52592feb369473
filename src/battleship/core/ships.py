"""A ship at a position, and how one is written: `5:B2:H`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from battleship.core.cells import Cell, cell_at
from battleship.core.errors import Malformed
from battleship.core.text import quote

# A ship's id as one character of a board string; 0 is water.
SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"


@dataclass(frozen=True, slots=True)
class Ship:
    """Runs right from its `bow`, or down if `vertical`."""

    id: int
    length: int
    bow: Cell
    vertical: bool = False

    def __post_init__(self) -> None:
        if self.length == 1:  # it has no direction, and must equal itself however it was given
            object.__setattr__(self, "vertical", False)

    @classmethod
    def covering(cls, ship_id: int, cells: Collection[Cell]) -> "Ship":
        bow, stern = min(cells), max(cells)
        return cls(ship_id, len(cells), bow, bow.row != stern.row)

    @property
    def stern(self) -> Cell:
        row, col = self.bow
        reach = self.length - 1
        return Cell(row + reach, col) if self.vertical else Cell(row, col + reach)

    @property
    def cells(self) -> list[Cell]:
        row, col = self.bow
        if self.vertical:
            return [cell_at(row + step, col) for step in range(self.length)]
        return [cell_at(row, col + step) for step in range(self.length)]

    def indexes(self, cols: int) -> range:
        """Its cells as positions in a row-by-row grid. The ship must lie on that grid."""
        start = self.bow.row * cols + self.bow.col
        step = cols if self.vertical else 1
        return range(start, start + step * self.length, step)

    def surroundings(self, rows: int, cols: int) -> Iterator[Cell]:
        """Its cells and all that touch them, corners included, as far as the board goes."""
        stern = self.stern
        for row in range(max(self.bow.row - 1, 0), min(stern.row + 2, rows)):
            for col in range(max(self.bow.col - 1, 0), min(stern.col + 2, cols)):
                yield Cell(row, col)

    def lies_within(self, rows: int, cols: int) -> bool:
        row, col = self.bow
        down, across = (self.length, 1) if self.vertical else (1, self.length)
        return 0 <= row <= rows - down and 0 <= col <= cols - across


def parse_position(text: str) -> tuple[str, Cell, bool]:
    """Split `ID:CELL:H|V` into the id as written, the bow, and whether it is vertical."""
    parts = text.split(":")
    if len(parts) != 3 or parts[2].upper() not in ("H", "V"):
        raise Malformed(f"{quote(text)} is not a position: write ID:CELL:H or ID:CELL:V")
    return parts[0], Cell.parse(parts[1]), parts[2].upper() == "V"

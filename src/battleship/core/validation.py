"""What can be wrong with a layout. Every check reports all the faults it finds.

A fleet is given here as `lengths`, a ship's length by its id, so that games and board files,
which number their ships differently, share the checks.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from itertools import compress
from typing import overload

from battleship.core.cells import Cell
from battleship.core.errors import Illegal
from battleship.core.ships import Ship


class Problem(Enum):
    OFF_BOARD = "{ship} leaves the board"
    OVERLAP = "{ship} crosses {other} at {cell}"
    TOUCH = "{ship} touches {other} at {cell}"
    CROOKED = "{ship} is not one straight unbroken line (it starts at {cell})"
    WRONG_LENGTH = "{ship} covers {count} of the board's cells, not {length} (it starts at {cell})"
    UNKNOWN = "{ship} is not in the fleet"
    TWICE = "{ship} is placed more than once"
    MISSING = "{ship} is missing"


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing wrong with one ship, and the cells to point at."""

    problem: Problem
    ship: int
    cells: Sequence[Cell] = ()
    other: int = 0
    length: int = 0

    def explain(self, label: Callable[[int], str] = "ship {}".format) -> str:
        return self.problem.value.format(
            ship=label(self.ship),
            other=label(self.other) if self.other else "",
            cell=self.cells[0] if self.cells else "",
            count=len(self.cells),
            length=self.length,
        )


class BadBoard(Illegal):
    code = "bad-board"

    def __init__(self, faults: Sequence[Fault], label: Callable[[int], str]) -> None:
        super().__init__("; ".join(fault.explain(label) for fault in faults))
        self.faults = tuple(faults)


class _Cells(Sequence[Cell]):
    """Cells made on demand from their indexes: one wrong id in a file can cover millions."""

    def __init__(self, indexes: Sequence[int], cols: int) -> None:
        self._indexes, self._cols = indexes, cols

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, which: int) -> Cell: ...
    @overload
    def __getitem__(self, which: slice) -> Sequence[Cell]: ...
    def __getitem__(self, which: int | slice) -> Cell | Sequence[Cell]:
        if isinstance(which, slice):
            return _Cells(self._indexes[which], self._cols)
        return Cell(*divmod(self._indexes[which], self._cols))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


@lru_cache(maxsize=1024)  # every place of every classic ship, so that games share them
def _ship_at(ship_id: int, length: int, row: int, col: int, vertical: bool) -> Ship:
    return Ship(ship_id, length, Cell(row, col), vertical)


def find_ships(
    grid: Sequence[int], cols: int, lengths: Mapping[int, int]
) -> tuple[list[Ship], list[Fault]]:
    """The well-formed ships in a row-by-row grid of ids, and a fault for each other id."""
    found: defaultdict[int, array[int]] = defaultdict(lambda: array("I"))
    for index in compress(range(len(grid)), grid):
        found[grid[index]].append(index)
    ships, faults = [], []
    for ship_id, indexes in sorted(found.items()):
        vertical = len(indexes) > 1 and indexes[1] - indexes[0] == cols
        ship = _ship_at(ship_id, len(indexes), *divmod(indexes[0], cols), vertical)
        if ship_id not in lengths:
            problem = Problem.UNKNOWN
        elif ship.length != lengths[ship_id]:
            problem = Problem.WRONG_LENGTH
        elif indexes != array("I", ship.indexes(cols)) or not ship.lies_within(len(grid), cols):
            problem = Problem.CROOKED
        else:
            ships.append(ship)
            continue
        cells = _Cells(indexes, cols)
        faults.append(Fault(problem, ship_id, cells, length=lengths.get(ship_id, 0)))
    return ships, faults


def position_faults(rows: int, cols: int, ships: Iterable[Ship], touch: bool = True) -> list[Fault]:
    """At most one fault a ship: it leaves the board, or meets one given before it."""
    owners: dict[int, int] = {}
    faults = []
    for ship in ships:
        if not ship.lies_within(rows, cols):
            inside = [c for c in ship.cells if 0 <= c.row < rows and 0 <= c.col < cols]
            faults.append(Fault(Problem.OFF_BOARD, ship.id, inside))
            for row, col in inside:
                owners.setdefault(row * cols + col, ship.id)
            continue
        indexes = ship.indexes(cols)
        problem, met = Problem.OVERLAP, list(filter(owners.__contains__, indexes))
        if not met and not touch:
            around = (row * cols + col for row, col in ship.surroundings(rows, cols))
            problem, met = Problem.TOUCH, [index for index in around if index in owners]
        if met:
            cells = [Cell(*divmod(index, cols)) for index in met]
            faults.append(Fault(problem, ship.id, cells, other=owners[met[0]]))
        for index in indexes:
            owners.setdefault(index, ship.id)
    return faults


def fleet_faults(ships: Sequence[Ship], lengths: Mapping[int, int]) -> list[Fault]:
    """How these ships differ from one each of the fleet."""
    faults = []
    for ship in ships:
        if ship.id not in lengths:
            faults.append(Fault(Problem.UNKNOWN, ship.id, ship.cells))
        elif ship.length != lengths[ship.id]:
            faults.append(Fault(Problem.WRONG_LENGTH, ship.id, ship.cells, length=lengths[ship.id]))
    times = Counter(ship.id for ship in ships)
    faults += [Fault(Problem.TWICE, ship_id) for ship_id, count in times.items() if count > 1]
    faults += [Fault(Problem.MISSING, ship_id) for ship_id in lengths if ship_id not in times]
    return faults

"""One player's fleet on its grid, and the two ways it is written on the wire."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from battleship.core.errors import Illegal, Malformed
from battleship.core.placement import random_layout
from battleship.core.ships import SYMBOLS, Ship, parse_position
from battleship.core.text import quote
from battleship.core.validation import (
    BadBoard,
    Fault,
    Problem,
    find_ships,
    fleet_faults,
    position_faults,
)

if TYPE_CHECKING:
    from random import Random

    from battleship.core.rules import Rules

_IDS = {
    spelling: ship_id
    for ship_id, symbol in enumerate(SYMBOLS)
    for spelling in (symbol, symbol.upper())
}
_TO_SYMBOLS = bytes.maketrans(bytes(range(len(SYMBOLS))), SYMBOLS.encode())


@dataclass(frozen=True, slots=True)
class Board:
    """Ships in order of id. A board may be unfinished or wrong: `faults` says."""

    rows: int
    cols: int
    ships: tuple[Ship, ...] = ()
    # A game checks a board that has just been read, and writes it four times.
    _fits: Rules | None = field(default=None, init=False, repr=False, compare=False)
    _grid: bytes = field(default=b"", init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "ships", tuple(sorted(self.ships, key=attrgetter("id"))))

    @classmethod
    def random(cls, rules: Rules, rng: Random, keep: Sequence[Ship] = ()) -> Board:
        """A legal board, with the ships in `keep` left where they are."""
        so_far = cls(rules.rows, rules.cols, tuple(keep)).faults(rules) if keep else []
        if faults := [fault for fault in so_far if fault.problem is not Problem.MISSING]:
            raise BadBoard(faults, rules.label)
        kept = {ship.id for ship in keep}
        wanted = {id_: length for id_, length in rules.lengths.items() if id_ not in kept}
        ships = random_layout(rules.rows, rules.cols, wanted, rng, touch=rules.touch, fixed=keep)
        return cls(rules.rows, rules.cols, (*keep, *ships))

    @classmethod
    def parse(cls, text: str, rules: Rules) -> Board:
        """Read a board string or `1:A0:H 2:B2:V ...`. Raises `Malformed` or `BadBoard`."""
        if ":" in text:
            ships = [parse_ship(word, rules) for word in text.split()]
            board = cls(rules.rows, rules.cols, tuple(ships))
            board.check(rules)
            return board
        ships, faults = find_ships(parse_grid(text, rules), rules.cols, rules.lengths)
        board = cls(rules.rows, rules.cols, tuple(ships))
        misshapen = {fault.ship for fault in faults}
        faults += [
            fault
            for fault in board.faults(rules)
            if not (fault.problem is Problem.MISSING and fault.ship in misshapen)
        ]
        if faults:
            raise BadBoard(faults, rules.label)
        return board

    def faults(self, rules: Rules) -> list[Fault]:
        """Everything that keeps this board from being played under `rules`."""
        if rules is self._fits:
            return []
        faults = position_faults(rules.rows, rules.cols, self.ships, rules.touch)
        faults += fleet_faults(self.ships, rules.lengths)
        if not faults:
            object.__setattr__(self, "_fits", rules)
        return faults

    def check(self, rules: Rules) -> None:
        """Raise `BadBoard` with every fault, if there is one."""
        if (self.rows, self.cols) != (rules.rows, rules.cols):
            raise Illegal(f"the board is {self.rows}x{self.cols}, not {rules.rows}x{rules.cols}")
        if faults := self.faults(rules):
            raise BadBoard(faults, rules.label)

    def grid(self) -> bytes:
        """Row by row, the id of the ship on each cell, or 0. The ships must lie on the board."""
        if not self._grid:
            grid = bytearray(self.rows * self.cols)
            for ship in self.ships:
                for index in ship.indexes(self.cols):
                    grid[index] = ship.id
            object.__setattr__(self, "_grid", bytes(grid))
        return self._grid

    def __str__(self) -> str:
        """The board string."""
        return self.grid().translate(_TO_SYMBOLS).decode()


def parse_grid(text: str, rules: Rules) -> list[int]:
    """The ids in a board string, whether or not they make ships."""
    if len(text) != len(rules.cells):
        raise Malformed(f"a board string has {len(rules.cells)} characters, not {len(text)}")
    try:
        return list(map(_IDS.__getitem__, text))
    except KeyError as error:
        char = error.args[0]
        where = rules.cells[text.index(char)]
        raise Malformed(f"{quote(char)} at {where} is neither 0 nor a ship's id") from None


def parse_ship(text: str, rules: Rules) -> Ship:
    """Read `5:B2:H`. The ship may also be given by name: `carrier:B2:H`."""
    which, bow, vertical = parse_position(text)
    names = {ship.name.casefold(): id_ for id_, ship in enumerate(rules.fleet, 1)}
    ship_id = _IDS.get(which, 0)
    if ship_id not in rules.lengths:
        ship_id = names.get(which.casefold(), 0)
    if not ship_id:
        fleet = ", ".join(map(rules.label, rules.lengths))
        raise Malformed(f"{quote(which)} is not a ship of this fleet: {fleet}")
    return Ship(ship_id, rules.lengths[ship_id], bow, vertical)

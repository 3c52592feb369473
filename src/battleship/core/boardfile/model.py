"""What a board file holds, its limits, and how it is written."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from battleship.core.errors import Malformed
from battleship.core.ships import Ship
from battleship.core.text import counted, quote
from battleship.core.validation import Fault, find_ships

MAX_SIDE = 65_535
MAX_ID = 32_767
MAX_NAME = 64
MAX_CELLS = 20_000_000  # of all players together
MAX_PLAYERS = 200_000  # that many cells in boards of 10x10
MAX_LINES = 3_000_000  # room for those boards, with their sizes repeated and blank lines between
MAX_LINE_LENGTH = 1_000_000  # room for the widest row of the longest ids, quoted and spaced
MAX_BYTES = 256 * 2**20  # room for the most cells of the longest ids, in UTF-16

BOM = "\ufeff"


class FileFault(NamedTuple):
    """One thing wrong with a file. Lines count from 1."""

    line: int
    cause: str
    player: str | None = None

    def __str__(self) -> str:
        whose = "" if self.player is None else f", player {quote_name(self.player)}"
        return f"line {self.line}{whose}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Player:
    """A name and a row-by-row grid of ids, which may or may not make ships."""

    name: str
    cols: int
    grid: Sequence[int]
    lines: Sequence[int] = field(default=(), compare=False)  # of each row, if it was read

    @classmethod
    def with_ships(cls, name: str, rows: int, cols: int, ships: Iterable[Ship]) -> "Player":
        """The ships must lie on the board."""
        grid = array("H", [0]) * (rows * cols)
        for ship in ships:
            span = ship.indexes(cols)
            grid[span.start : span.stop : span.step] = array("H", [ship.id]) * ship.length
        return cls(name, cols, grid)

    def fleet(self) -> list[int]:
        """The ids on the grid, from the smallest."""
        return sorted(set(self.grid) - {0})

    def survey(self) -> tuple[list[Ship], list[Fault]]:
        """The well-formed ships, and a fault for each other id."""
        return find_ships(self.grid, self.cols, {ship_id: ship_id for ship_id in self.fleet()})

    def faults(self) -> list[FileFault]:
        """What makes this board invalid, from the top down."""
        ships, faults = self.survey()
        if not ships and not faults:
            return [FileFault(self._line_of(0), "the board has no ship", self.name)]
        return [
            FileFault(self._line_of(fault.cells[0].row), fault.explain(), self.name)
            for fault in sorted(faults, key=lambda fault: fault.cells[0])
        ]

    def _line_of(self, row: int) -> int:
        return self.lines[row] if self.lines else 0


@dataclass(frozen=True, slots=True)
class BoardFile:
    rows: int
    cols: int
    players: Sequence[Player]

    def faults(self) -> Iterator[FileFault]:
        for player in self.players:
            yield from player.faults()

    def names(self) -> str:
        """The first few, for a message."""
        return _first_few((quote_name(player.name) for player in self.players), len(self.players))

    def summary(self) -> str:
        """`2 players ('Alice', 'Bob'), 3x4, ships 2, 3`, for a file with no faults."""
        fleet = self.players[0].fleet()
        ships = describe_ships(fleet)
        for player in self.players[1:]:
            if (other := player.fleet()) != fleet:
                ships = (
                    f"fleets differ: {quote_name(self.players[0].name)} has {ships}"
                    f" and {quote_name(player.name)} has {describe_ships(other)}"
                )
                break
        players = counted(len(self.players), "player")
        return f"{players} ({self.names()}), {self.rows}x{self.cols}, {ships}"

    def encode(self) -> Iterator[bytes]:
        """The file, a line at a time."""
        return (f"{line}\n".encode() for line in self._lines())

    def _lines(self) -> Iterator[str]:
        for position, player in enumerate(self.players):
            if position:
                yield player.name
            else:
                # Readers drop one leading BOM, so a name that starts with one needs a spare.
                yield BOM + player.name if player.name.startswith(BOM) else player.name
                yield from (str(self.rows), str(self.cols))
            spell = {ship_id: str(ship_id) for ship_id in set(player.grid)}.__getitem__
            for start in range(0, len(player.grid), self.cols):
                yield ",".join(map(spell, player.grid[start : start + self.cols]))


def check_name(name: str) -> None:
    """Raise `Malformed` unless a file can hold this name."""
    if len(name) > MAX_NAME:
        raise Malformed(f"a name has at most {MAX_NAME} characters, not {len(name):,}")
    if not name.strip():
        raise Malformed("a name cannot be empty or all white space")
    if "\n" in name or "\r" in name:
        raise Malformed("a name cannot hold a line break")
    try:
        name.encode()
    except UnicodeEncodeError:
        raise Malformed("a name must be text, and this one holds bytes that are not") from None


def check_size(rows: int, cols: int, players: int) -> None:
    """Raise `Malformed` if these boards are too much for one file."""
    if players > MAX_PLAYERS:
        raise Malformed(f"a file holds at most {MAX_PLAYERS:,} players")
    if (cells := rows * cols * players) > MAX_CELLS:
        raise Malformed(
            f"a file holds at most {MAX_CELLS:,} cells, and"
            f" {counted(players, 'board')} of {rows}x{cols} would be {cells:,}"
        )


def quote_name(name: str) -> str:
    return quote(name, MAX_NAME)


def describe_ships(ids: Sequence[int]) -> str:
    """Ascending ids in few words: `ship 4`, `ships 2, 3`, `ships 1 to 9, 12`."""
    if not ids:
        return "no ships"
    present = set(ids)
    firsts = (ship_id for ship_id in ids if ship_id - 1 not in present)
    lasts = (ship_id for ship_id in ids if ship_id + 1 not in present)
    parts: list[str] = []
    for first, last in zip(firsts, lasts, strict=True):
        parts += [f"{first} to {last}"] if last > first + 1 else map(str, range(first, last + 1))
    return f"{'ship' if len(ids) == 1 else 'ships'} {_first_few(parts, len(parts))}"


def _first_few(items: Iterable[str], total: int, most: int = 8) -> str:
    shown = ", ".join(item for _, item in zip(range(most), items, strict=False))
    return shown if total <= most else f"{shown} and {total - most:,} more"

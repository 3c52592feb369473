"""Reading a board file.

What a line is follows from its position, never from its looks, since `10` and `0,0,0,0` are names.
Looks only choose the words of an error. Memory grows with the rows that are there, never with
what a header claims.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from heapq import merge
from itertools import islice
from typing import NoReturn

from battleship.core.boardfile.model import (
    MAX_BYTES,
    MAX_ID,
    MAX_LINES,
    MAX_SIDE,
    BoardFile,
    FileFault,
    Player,
    check_name,
    check_size,
)
from battleship.core.boardfile.spelling import (
    CellValues,
    NotText,
    Padding,
    decode,
    has_content,
    lines_in,
    lone_number,
    separator_in,
)
from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.text import counted, quote

_MOST_FAULTS = 100
_LONGEST_TITLE = 6  # lines
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEADER = "a file starts with a name, then rows, then columns, each on a line of its own"


class Unparsable(Malformed):
    """The bytes do not make names and grids. `players` are those that could be read even so."""

    def __init__(self, faults: Sequence[FileFault], players: Sequence[Player] = ()) -> None:
        super().__init__(str(faults[0]))
        self.faults, self.players = faults, players

    def all_faults(self) -> Iterator[FileFault]:
        """With the bad ships of the players that could be read, from the top down."""
        ships = (fault for player in self.players for fault in player.faults())
        return merge(self.faults, ships, key=lambda fault: fault.line)


def read_board_file(data: bytes) -> BoardFile:
    """The names and grids, or `Malformed`. Whether the ships are right is `BoardFile.faults`."""
    if len(data) > MAX_BYTES:
        raise Malformed(f"a board file is at most {MAX_BYTES // 2**20} MiB, and this is larger")
    text = ""
    try:
        text = decode(data)
        return _read_text(text)
    except NotText as error:
        failure = Unparsable([FileFault(error.line, str(error))])
    except Unparsable as error:
        failure = error
    if data.startswith(_WORKBOOKS):
        raise Malformed("this is a workbook or an archive, not text: save the sheet as CSV")
    if not failure.players and ("\0" in text[:400] if text else b"\0" in data[:400]):
        raise Malformed(
            "this is not text, or is UTF-16 cut short or with no BOM: save the file as UTF-8"
        )
    raise failure


def _read_text(text: str) -> BoardFile:
    if (lines := text.count("\n") + (not text.endswith("\n"))) > MAX_LINES:
        raise Malformed(f"a board file has at most {MAX_LINES:,} lines, not {lines:,}")
    padding = Padding.of(text)
    try:
        # Blank lines count at first, since they can show where a player begins.
        return _try_layouts(text, padding, keep_blanks=True)
    except Unparsable:
        if not any(map(padding.is_blank, lines_in(text))):
            raise
    return _try_layouts(text, padding, keep_blanks=False)


def _try_layouts(text: str, padding: Padding, *, keep_blanks: bool) -> BoardFile:
    """Try each reading that could fit, the usual layout first."""
    opening = list(islice((line for line in lines_in(text) if not padding.is_blank(line)), 4))
    if not opening:
        raise Unparsable([FileFault(1, "the file is empty")])
    numbers = [lone_number(line) is not None for line in opening]
    layouts: list[Callable[[_Reader], BoardFile]] = [_Reader.usual]
    if numbers[:3] == [True, True, True]:
        layouts.append(_Reader.counted)
    failures = []
    for layout in layouts:
        reader = _Reader(text, padding, keep_blanks)
        try:
            return layout(reader)
        except Unparsable as failure:
            failures.append(failure)
        if reader.met_possible_size:
            with suppress(Unparsable):
                return layout(_Reader(text, padding, keep_blanks, prefer_sizes=True))
    usual, other = failures[0], failures[-1]
    # Tell of the reading that was meant. Each takes line 4 for something else: a row, or a name.
    named = len(opening) > 3 and not _starts_like_a_row(opening[3])
    raise other if named or other.faults[0].line > usual.faults[0].line + 1 else usual


def _starts_like_a_row(line: str) -> bool:
    return line.lstrip().lstrip(' "-+')[:1].isdigit()


class _Reader:
    """One pass over the text. It carries on past a fault while positions can still be trusted."""

    def __init__(
        self, text: str, padding: Padding, keep_blanks: bool, *, prefer_sizes: bool = False
    ) -> None:
        self._padding = padding
        self._lines: Iterator[tuple[int, str]] = enumerate(lines_in(text), 1)
        if not keep_blanks:
            self._lines = (pair for pair in self._lines if not padding.is_blank(pair[1]))
        self._ahead: list[tuple[int, str]] = []
        self._line = 0  # the number of the last line taken
        self._values = CellValues()
        self._rows = self._cols = 0
        self._boards = 0
        self._name: str | None = None
        self._players: list[Player] = []
        self._faults: list[FileFault] = []
        # With one column, a repeated size looks just like two rows.
        self._prefer_sizes = prefer_sizes
        self.met_possible_size = False

    def usual(self) -> BoardFile:
        """A name, rows, columns and a grid; then a name and a grid for each further player."""
        self._skip_empty_rows()
        self._refuse_other_openings()
        self._read_name()
        self._read_size()
        self._read_grid()
        return self._read_the_rest()

    def counted(self) -> BoardFile:
        """Rows, columns and the number of players; then a name and a grid for each."""
        self._skip_empty_rows()
        self._read_size()
        promised = lone_number(self._take() or "")
        if not promised:
            self._stop("the number of players must follow the columns, and be at least 1")
        self._check_size(promised)
        promise_line = self._line
        file = self._read_the_rest()
        if self._boards != promised:
            cause = f"the header says {counted(promised, 'player')}, and there are {self._boards}"
            raise Unparsable([FileFault(promise_line, cause)], self._players)
        return file

    def _read_the_rest(self) -> BoardFile:
        while self._skip_empty_rows():
            previous = self._name
            self._read_name()
            self._refuse_a_surplus_row(previous)
            self._skip_repeated_size()
            self._read_grid()
        if self._faults:
            raise Unparsable(self._faults, self._players)
        return BoardFile(self._rows, self._cols, self._players)

    def _refuse_other_openings(self) -> None:
        lines = [self._peek(distance) or "" for distance in range(_LONGEST_TITLE + 3)]
        numbers = [lone_number(line) for line in lines]
        if None not in numbers[:2] and numbers[2] is None and self._is_row(lines[2], numbers[1]):
            self._stop(f"the first player has no name: {_HEADER}", self._next_line())
        size_at = next((n for n in range(1, len(lines)) if numbers[n] is not None), 0)
        if size_at > 1 and has_content(lines[size_at - 1]):
            title, name = (quote(self._padding.name_in(lines[n])) for n in (0, size_at - 1))
            if None not in numbers[size_at : size_at + 2] and not _starts_like_a_row(lines[1]):
                cause = f"{title} looks like a title above the name {name}: {_HEADER}"
                self._stop(cause, self._next_line())

    def _refuse_a_surplus_row(self, previous: str | None) -> None:
        """A row too many is read as a name. With no grid under it, say what it more likely is."""
        if previous is None or self._cols == 1 or not self._is_row(self._name, self._cols):
            return
        if not _starts_like_a_row(self._peek(0) or ""):
            self._name = previous
            self._stop(f"the board has more than {counted(self._rows, 'row')}")

    def _read_name(self) -> None:
        self._name = self._padding.name_in(self._take() or "")
        try:
            check_name(self._name)
        except Malformed as error:
            self._note(str(error))

    def _read_size(self) -> None:
        self._rows, self._cols = self._read_side("rows"), self._read_side("columns")

    def _read_side(self, what: str) -> int:
        line = self._take()
        if line is None:
            self._stop(f"the file ends before the number of {what}: {_HEADER}")
        side = lone_number(line)
        if side is None:
            self._stop(f"expected the number of {what}, found {quote(line)}: {_HEADER}")
        if not 1 <= side <= MAX_SIDE:
            self._stop(f"{what} must be from 1 to {MAX_SIDE:,}, not {side:,}")
        return side

    def _skip_repeated_size(self) -> None:
        rows = lone_number(self._peek(0) or "")
        cols = None if rows is None else lone_number(self._peek(1) or "")
        if cols is None:
            return
        same = (rows, cols) == (self._rows, self._cols)
        if self._cols == 1 and not (same and self._prefer_sizes):
            self.met_possible_size |= same
        elif same:
            self._take()
            self._take()
        else:
            cause = f"this board is {rows}x{cols}, but a file's boards are all one size"
            self._stop(f"{cause}, here {self._rows}x{self._cols}", self._next_line())

    def _read_grid(self) -> None:
        self._boards += 1
        self._check_size(self._boards)
        lines, grid = array("I"), array("H")
        for row in range(self._rows):
            line = self._take()
            cells = None if line is None else self._cells_in(line, self._cols)
            if cells is None:
                self._explain_row(line, row)
            else:
                grid.extend(cells)
                lines.append(self._line)
        if len(grid) == self._rows * self._cols:
            self._players.append(Player(self._name or "", self._cols, grid, lines))

    def _cells_in(self, line: str, cols: int) -> "array[int] | None":
        line = line.strip()
        fields = line.split(separator_in(line), cols)
        if len(fields) > cols and not has_content(fields[-1]):
            fields.pop()
        try:
            return (
                array("H", map(self._values.__getitem__, fields)) if len(fields) == cols else None
            )
        except KeyError:
            return None

    def _is_row(self, line: str | None, cols: int | None) -> bool:
        return bool(line and cols and self._cells_in(line, cols))

    def _explain_row(self, line: str | None, row: int) -> None:
        progress = f"after {row} of this board's {counted(self._rows, 'row')}"
        if row == self._rows - 1 and self._is_row(self._name, self._cols):
            progress += ": is the name above it missing?"
        if line is None:
            self._stop(f"the file ends {progress}")
        separator = separator_in(line)
        alone = not separator or not has_content(line.partition(separator)[2])
        if alone and has_content(line) and not _starts_like_a_row(line):
            words = quote(self._padding.name_in(line))
            self._stop(f"{words} is not a row of numbers, and comes {progress}")
        fields = line.split(separator, self._cols)[: self._cols]
        for col, spelling in enumerate(fields):
            try:
                self._values[spelling]
            except KeyError:
                self._note(_bad_cell(Cell(row, col), spelling.strip()))
                return
        found = len(line.rstrip().rstrip(separator).split(separator))
        self._note(f"row {row} has {counted(found, 'cell')}, not {self._cols}")

    def _check_size(self, boards: int) -> None:
        try:
            check_size(self._rows, self._cols, boards)
        except Malformed as error:
            self._stop(str(error))

    def _peek(self, distance: int) -> str | None:
        while len(self._ahead) <= distance:
            numbered = next(self._lines, None)
            if numbered is None:
                return None
            self._ahead.append(numbered)
        return self._ahead[distance][1]

    def _next_line(self) -> int:
        """The number of a line that has been peeked at."""
        return self._ahead[0][0]

    def _take(self) -> str | None:
        numbered = self._ahead.pop(0) if self._ahead else next(self._lines, None)
        if numbered is None:
            return None
        self._line, line = numbered
        return line

    def _skip_empty_rows(self) -> bool:
        """Whether anything follows them."""
        while (line := self._peek(0)) is not None and not has_content(line):
            # Bare separators are an empty row of a table, unless numbers under them make a name.
            if not self._padding.is_blank(line) and _starts_like_a_row(self._peek(1) or ""):
                break
            self._take()
        return line is not None

    def _note(self, cause: str) -> None:
        self._faults.append(FileFault(self._line, cause, self._name))
        if len(self._faults) >= _MOST_FAULTS:
            self._stop(f"reading stopped after {_MOST_FAULTS} faults")

    def _stop(self, cause: str, line: int | None = None) -> NoReturn:
        last = FileFault(line or self._line, cause, self._name)
        raise Unparsable([*self._faults, last], self._players) from None


def _bad_cell(cell: Cell, spelling: str) -> str:
    if not spelling:
        return f"cell {cell} is empty: water is 0"
    spaced = all(word.isdigit() for word in spelling.split(maxsplit=2)[:2]) and " " in spelling
    hint = ": separate all of a row's cells the same way" if spaced else ""
    return f"cell {cell} is {quote(spelling)}, not a whole number from 0 to {MAX_ID:,}{hint}"

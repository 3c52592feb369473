"""Boards drawn in text, a line at a time, for any size of board and width of terminal.

Grids are ASCII and say everything without colour. A line is built from ready-made strings, one
for each kind of cell, so that a million cells take a moment.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.color import ColorSystem
from rich.style import Style

from battleship.core.board import Board
from battleship.core.cells import column_name
from battleship.core.rules import Rules
from battleship.core.ships import SYMBOLS
from battleship.core.text import printable
from battleship.core.view import HIT, MISS, SUNK, UNSHOT, View
from battleship.text.wording import describe_damage

_GUTTER = "    "
_TITLE = Style(bold=True)
_QUIET = Style(dim=True)
_FAULT = Style.parse("bold bright_white on red")
# No red, which is kept for faults.
_SHIPS = [
    Style.parse(f"{ink} on {paint}")
    for ink, paint in (
        ("black", "white"),
        ("black", "bright_green"),
        ("black", "cyan"),
        ("black", "yellow"),
        ("bright_white", "magenta"),
        ("black", "green"),
        ("bright_white", "blue"),
        ("black", "bright_yellow"),
        ("black", "bright_cyan"),
    )
]


class Glyph(NamedTuple):
    """How one kind of cell looks. A faulty one stands in square brackets."""

    text: str
    style: Style
    faulty: bool = False


WATER = Glyph(".", Style(color="blue"))

BATTLE_GLYPHS: Mapping[int, Glyph] = {
    UNSHOT: WATER,
    MISS: Glyph("~", Style.parse("bold cyan")),
    HIT: Glyph("X", Style.parse("black on yellow")),
    SUNK: Glyph("#", Style.parse("bright_white on magenta")),
}
MEANINGS = {UNSHOT: "not shot", MISS: "miss", HIT: "hit", SUNK: "sunk"}
LEGEND = "   ".join(
    [*(f"{BATTLE_GLYPHS[mark].text} {word}" for mark, word in MEANINGS.items()), "1-9 a-z ship"]
)


def ship_glyphs(labels: Mapping[int, str], faulty: Collection[int]) -> dict[int, Glyph]:
    """Water, and each ship's label by its id."""
    glyphs = {0: WATER}
    for ship_id, label in labels.items():
        style = _FAULT if ship_id in faulty else _SHIPS[ship_id % len(_SHIPS)]
        glyphs[ship_id] = Glyph(label, style, ship_id in faulty)
    return glyphs


@dataclass(frozen=True, slots=True)
class Picture:
    """A row-by-row grid of keys into `glyphs`. The title and caption may be anybody's text."""

    title: str
    cols: int
    grid: Sequence[int]
    glyphs: Mapping[int, Glyph]
    caption: str


class _Block(NamedTuple):
    """Lines that are all padded to one width."""

    width: int
    heading: list[str]
    body: Iterator[str]


@dataclass(frozen=True, slots=True)
class Screen:
    width: int = 80
    colour: bool = False
    encoding: str = "utf-8"
    compact: bool = False
    """Leaves no room for the brackets of a fault, so that two boards fit in 80 columns."""

    def draw(self, pictures: Iterable[Picture]) -> Iterator[str]:
        """Side by side as far as they fit, and in slices of columns if one alone does not."""
        for position, row in enumerate(self._rows(pictures)):
            if position:
                yield ""
            # Titles may wrap, and the grids under them must still start level.
            height = max(len(block.heading) for block in row)
            headings = ([" " * b.width] * (height - len(b.heading)) + b.heading for b in row)
            for part in (headings, (block.body for block in row)):
                for lines in zip_longest(*part):
                    padded = (line or " " * b.width for line, b in zip(lines, row, strict=True))
                    yield _GUTTER.join(padded).rstrip(" ")

    def _rows(self, pictures: Iterable[Picture]) -> Iterator[list[_Block]]:
        row: list[_Block] = []
        used = 0
        for picture in pictures:
            for block in self._blocks(picture):
                if row and used + block.width > self.width:
                    yield row
                    row, used = [], 0
                row.append(block)
                used += block.width + len(_GUTTER)
        if row:
            yield row

    def _blocks(self, picture: Picture) -> Iterator[_Block]:
        margin = 2 if self.compact else len(str(len(picture.grid) // picture.cols - 1)) + 1
        labels = [column_name(picture.cols - 1), *(g.text for g in picture.glyphs.values())]
        cell_width = max(map(len, labels)) + (1 if self.compact else 2)
        cells = {key: self._cell(glyph, cell_width) for key, glyph in picture.glyphs.items()}
        most = max((self.width - margin) // cell_width, 1)
        sliced = picture.cols > most
        # Even slices, so that the last is not a sliver.
        step = -(-picture.cols // -(-picture.cols // most))
        for start in range(0, picture.cols, step):
            cols = range(start, min(start + step, picture.cols))
            title, caption = self._safe(picture.title), self._safe(picture.caption)
            grid_width = margin + len(cols) * cell_width
            if sliced:
                title += f", columns {column_name(cols[0])} to {column_name(cols[-1])}"
                caption = caption if cols.stop == picture.cols else ""
                width = max(grid_width, self.width)
            else:
                width = max(grid_width, min(max(cell_len(title), len(caption)), self.width))
            lines = self._grid(picture, cols, cells, margin, cell_width)
            body = self._finish(lines, " " * (width - grid_width), caption, width)
            yield _Block(width, self._wrap(title, width, _TITLE), body)

    def _grid(
        self, picture: Picture, cols: range, cells: Mapping[int, str], margin: int, cell_width: int
    ) -> Iterator[str]:
        letters = "".join(self._pad(column_name(col), cell_width) for col in cols)
        yield " " * margin + self._paint(letters, _QUIET)
        for row, start in enumerate(range(0, len(picture.grid), picture.cols)):
            keys = picture.grid[start + cols.start : start + cols.stop]
            number = self._paint(self._pad(str(row), margin), _QUIET)
            yield number + "".join(map(cells.__getitem__, keys))

    def _finish(self, grid: Iterable[str], padding: str, caption: str, width: int) -> Iterator[str]:
        yield from (line + padding for line in grid)
        yield from self._wrap(caption, width, _QUIET)

    def _cell(self, glyph: Glyph, cell_width: int) -> str:
        if glyph.faulty:
            return self._paint(f"[{glyph.text}]".rjust(cell_width), glyph.style)
        return self._paint(self._pad(glyph.text, cell_width), glyph.style)

    def _pad(self, text: str, width: int) -> str:
        return (text if self.compact else f"{text} ").rjust(width)

    def _wrap(self, text: str, width: int, style: Style) -> list[str]:
        pieces = chop_cells(text, width) if text else []
        return [self._paint(piece, style) + " " * (width - cell_len(piece)) for piece in pieces]

    def _safe(self, text: str) -> str:
        """As it will be shown, so that it can be measured."""
        return printable(text).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def _paint(self, text: str, style: Style) -> str:
        return style.render(text, color_system=ColorSystem.STANDARD) if self.colour else text


# Ships have ids below every mark, so one table serves for both.
_GAME_GLYPHS = {**ship_glyphs(dict(enumerate(SYMBOLS[1:], 1)), ()), **BATTLE_GLYPHS}
_RULED_OUT = ord("/")
_GAME_GLYPHS[_RULED_OUT] = Glyph("/", WATER.style)
_GAME_SCREEN = Screen(width=78, compact=True)


def draw_view(view: View, names: Sequence[str], only: Sequence[int] = ()) -> list[str]:
    """Every player's waters, the viewer's first, side by side as far as they fit."""
    seats = sorted(only or range(len(view.sides)), key=lambda seat: seat != view.seat)
    titles = {seat: f"   {names[seat]}{' (you)' * (seat == view.seat)}" for seat in seats}
    captions = {seat: f"   {_fleet_caption(view, seat)}" for seat in seats}
    width = max(map(cell_len, [*titles.values(), *captions.values()]))
    pictures = []
    for seat in seats:
        side = view.sides[seat]
        ships = _ship_ids(side.board) if side.board else side.marks
        grid = [
            id_ if mark == UNSHOT else mark for mark, id_ in zip(side.marks, ships, strict=True)
        ]
        if not side.board:
            grid = _with_clues(view, seat, grid)
        caption = captions[seat].ljust(width)  # so that the boards stand in even columns
        pictures.append(_picture(titles[seat], view.rules.cols, grid, caption))
    return list(_GAME_SCREEN.draw(pictures))


def _with_clues(view: View, seat: int, grid: list[int]) -> list[int]:
    """The id of the ship that a hit was said to be on, and the cells where no ship can be."""
    cols = view.rules.cols
    for shot in view.sides[seat].struck:
        if shot.named and grid[at := shot.cell.row * cols + shot.cell.col] == HIT:
            grid[at] = shot.named
    for row, col in view.ruled_out(seat):
        grid[row * cols + col] = _RULED_OUT
    return grid


def legend(rules: Rules) -> str:
    return LEGEND if rules.touch else f"{LEGEND}   / ruled out"


def _fleet_caption(view: View, seat: int) -> str:
    if not view.knows_afloat(seat):
        return describe_damage(view, seat)
    return f"afloat: {' '.join(map(str, view.afloat(seat).values())) or 'none'}"


def draw_board(board: Board) -> list[str]:
    return list(_GAME_SCREEN.draw([_picture("", board.cols, _ship_ids(board), "")]))


def _picture(title: str, cols: int, grid: Sequence[int], caption: str) -> Picture:
    return Picture(title, cols, grid, {key: _GAME_GLYPHS[key] for key in set(grid)}, caption)


def _ship_ids(board: Board) -> list[int]:
    return list(map(SYMBOLS.index, str(board)))

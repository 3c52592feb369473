"""Still pictures of boards, a line at a time, for any size of board and width of terminal.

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

from battleship.core.cells import column_name
from battleship.core.text import printable
from battleship.core.view import HIT, MISS, SUNK, UNSHOT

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
    MISS: Glyph(chr(MISS), Style.parse("bold cyan")),
    HIT: Glyph(chr(HIT), Style.parse("black on yellow")),
    SUNK: Glyph(chr(SUNK), Style.parse("bright_white on magenta")),
}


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

    def draw(self, pictures: Iterable[Picture]) -> Iterator[str]:
        """Side by side as far as they fit, and in slices of columns if one alone does not."""
        for position, shelf in enumerate(self._shelves(pictures)):
            if position:
                yield ""
            # Titles may wrap, and the grids under them must still start level.
            height = max(len(block.heading) for block in shelf)
            headings = ([" " * b.width] * (height - len(b.heading)) + b.heading for b in shelf)
            for part in (headings, (block.body for block in shelf)):
                for lines in zip_longest(*part):
                    padded = (line or " " * b.width for line, b in zip(lines, shelf, strict=True))
                    yield _GUTTER.join(padded).rstrip(" ")

    def _shelves(self, pictures: Iterable[Picture]) -> Iterator[list[_Block]]:
        shelf: list[_Block] = []
        used = 0
        for picture in pictures:
            for block in self._blocks(picture):
                if shelf and used + block.width > self.width:
                    yield shelf
                    shelf, used = [], 0
                shelf.append(block)
                used += block.width + len(_GUTTER)
        if shelf:
            yield shelf

    def _blocks(self, picture: Picture) -> Iterator[_Block]:
        margin = len(str(len(picture.grid) // picture.cols - 1)) + 1
        labels = [column_name(picture.cols - 1), *(g.text for g in picture.glyphs.values())]
        digits = max(map(len, labels))
        cells = {key: self._cell(glyph, digits) for key, glyph in picture.glyphs.items()}
        most = max((self.width - margin) // (digits + 2), 1)
        sliced = picture.cols > most
        # Even slices, so that the last is not a sliver.
        step = -(-picture.cols // -(-picture.cols // most))
        for start in range(0, picture.cols, step):
            cols = range(start, min(start + step, picture.cols))
            title, caption = self._safe(picture.title), self._safe(picture.caption)
            grid_width = margin + len(cols) * (digits + 2)
            if sliced:
                title += f", columns {column_name(cols[0])} to {column_name(cols[-1])}"
                caption = caption if cols.stop == picture.cols else ""
                width = max(grid_width, self.width)
            else:
                width = max(grid_width, min(max(cell_len(title), len(caption)), self.width))
            lines = self._grid(picture, cols, cells, margin, digits)
            body = self._finish(lines, " " * (width - grid_width), caption, width)
            yield _Block(width, self._wrap(title, width, _TITLE), body)

    def _grid(
        self, picture: Picture, cols: range, cells: Mapping[int, str], margin: int, digits: int
    ) -> Iterator[str]:
        letters = "".join(f" {column_name(col):>{digits}} " for col in cols)
        yield " " * margin + self._paint(letters, _QUIET)
        for row, start in enumerate(range(0, len(picture.grid), picture.cols)):
            keys = picture.grid[start + cols.start : start + cols.stop]
            number = self._paint(f"{row:>{margin - 1}}", _QUIET)
            yield f"{number} {''.join(map(cells.__getitem__, keys))}"

    def _finish(self, grid: Iterable[str], padding: str, caption: str, width: int) -> Iterator[str]:
        yield from (line + padding for line in grid)
        yield from self._wrap(caption, width, _QUIET)

    def _cell(self, glyph: Glyph, digits: int) -> str:
        text = f"[{glyph.text}]" if glyph.faulty else f"{glyph.text} "
        return self._paint(text.rjust(digits + 2), glyph.style)

    def _wrap(self, text: str, width: int, style: Style) -> list[str]:
        pieces = chop_cells(text, width) if text else []
        return [self._paint(piece, style) + " " * (width - cell_len(piece)) for piece in pieces]

    def _safe(self, text: str) -> str:
        """As it will be shown, so that it can be measured."""
        return printable(text).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def _paint(self, text: str, style: Style) -> str:
        return style.render(text, color_system=ColorSystem.STANDARD) if self.colour else text

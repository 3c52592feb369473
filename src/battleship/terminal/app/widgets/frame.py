"""One board in its frame: as much of the grid as there is room for, and the fleet under it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from battleship.core.cells import Cell, column_name
from battleship.terminal.app import theme
from battleship.terminal.app.board_model import BoardModel, Mark, Square
from battleship.terminal.app.widgets import tiles
from battleship.terminal.app.widgets.tiles import TIGHT, Dot, Scale

_WATER = Square(Mark.WATER)
_LEFT, _TOP = 4, 2
"""From the frame's corner to the grid's."""
_AROUND_WIDTH, _AROUND_HEIGHT = _LEFT + 2, _TOP + 2
_NARROWEST = 26
_EDGE = Style(color=theme.LINE)
_AIM = Style(color=theme.WHITE, bgcolor=theme.NIGHT, reverse=True, bold=True)


def frame_size(rows: int, cols: int, scale: Scale) -> tuple[int, int]:
    width = max(cols * scale.width + _AROUND_WIDTH, _NARROWEST)
    return width, rows * scale.height + _AROUND_HEIGHT


@dataclass
class Frame:
    rows: int
    cols: int
    scale: Scale
    width: int
    height: int
    corner: Cell = Cell(0, 0)  # noqa: RUF009
    """The top left square in view."""

    @property
    def _span(self) -> tuple[int, int]:
        """How many rows and columns are in view."""
        rows = (self.height - _AROUND_HEIGHT) // self.scale.height
        cols = (self.width - _AROUND_WIDTH) // self.scale.width
        return max(min(rows, self.rows), 1), max(min(cols, self.cols), 1)

    @property
    def _left(self) -> int:
        """A grid narrower than its frame is centred."""
        return _LEFT + max(self.width - _AROUND_WIDTH - self._span[1] * self.scale.width, 0) // 2

    def scroll(self, down: int, across: int) -> None:
        rows, cols = self._span
        self.corner = Cell(
            max(min(self.corner.row + down, self.rows - rows), 0),
            max(min(self.corner.col + across, self.cols - cols), 0),
        )

    def reveal(self, cell: Cell) -> None:
        rows, cols = self._span
        down, across = cell.row - self.corner.row, cell.col - self.corner.col
        self.scroll(
            min(down, 0) + max(down + 1 - rows, 0), min(across, 0) + max(across + 1 - cols, 0)
        )

    def cell_at(self, x: int, y: int) -> Cell | None:
        rows, cols = self._span
        row, col = (y - _TOP) // self.scale.height, (x - self._left) // self.scale.width
        if 0 <= row < rows and 0 <= col < cols:
            return Cell(self.corner.row + row, self.corner.col + col)
        return None

    def draw(self, model: BoardModel) -> list[Strip]:
        corners, level, upright = ("┏┓┗┛", "━", "┃") if model.active else ("╭╮╰╯", "─", "│")
        edge = Style(color=theme.GOLD) if model.active else _EDGE
        rows, cols = self._span
        above, below = self.corner.row > 0, self.corner.row + rows < self.rows
        before, after = self.corner.col > 0, self.corner.col + cols < self.cols
        inside = [*self._grid(model), self._fleet(model)]
        lines = [
            self._border(corners[:2], level, edge, Text(model.title, theme.STRONG), "▲" * above)
        ]
        for y, line in enumerate(inside):
            middle = y == len(inside) // 2
            left = Segment("◄", theme.KEY) if before and middle else Segment(upright, edge)
            right = Segment("►", theme.KEY) if after and middle else Segment(upright, edge)
            lines.append(
                Strip([left, *line.adjust_cell_length(self.width - 2, theme.PLAIN), right])
            )
        caption = Text(model.caption, theme.QUIET)
        return [*lines, self._border(corners[2:], level, edge, caption, "▼" * below)]

    def _border(self, corners: str, level: str, edge: Style, label: Text, more: str) -> Strip:
        room = self.width - 4
        label.truncate(max(room - 2 - len(more), 1), overflow="ellipsis")
        words = f" {label.plain} " if label else ""
        rest = room - len(more) - (label.cell_len + 2 if label else 0)
        assert isinstance(label.style, Style)
        return Strip(
            [
                Segment(corners[0] + level, edge),
                Segment(words, label.style),
                Segment(level * rest, edge),
                Segment(more, theme.KEY),
                Segment(level + corners[1], edge),
            ]
        )

    def _grid(self, model: BoardModel) -> Iterator[Strip]:
        scale, (top, first), (height, width) = self.scale, self.corner, self._span
        rows, cols = range(top, top + height), range(first, first + width)
        cursor, margin = model.cursor or Cell(-1, -1), self._left - 1
        letters = (
            Segment(
                f"{' ' * max((scale.width - 1) // 2, 1)}{column_name(col)}".ljust(scale.width),
                theme.KEY if col == cursor.col else theme.QUIET,
            )
            for col in cols
        )
        yield Strip([Segment(" " * margin, theme.PLAIN), *letters])
        for row in rows:
            for y, dots in enumerate(self._row(model, row, cols)):
                number = f"{row} " if y == (scale.height - 1) // 2 else ""
                label = Segment(
                    number.rjust(margin), theme.KEY if row == cursor.row else theme.QUIET
                )
                runs = groupby(dots, key=lambda dot: dot[1])
                yield Strip([label, *(Segment("".join(c for c, _ in run), s) for s, run in runs)])

    def _row(self, model: BoardModel, row: int, cols: range) -> list[list[Dot]]:
        scale = self.scale
        lines: list[list[Dot]] = [[] for _ in range(scale.height)]
        cells = [Cell(row, col) for col in cols]
        for cell in cells:
            drawn = tiles.tile(model.squares.get(cell, _WATER), cell, scale)
            for line, dots in zip(lines, drawn, strict=True):
                line += dots
        if scale is TIGHT:
            lines[0].append(lines[0][0])
        marked = [(cell, tiles.LATEST) for cell in cells if cell in model.latest]
        marked += [(cell, tiles.CURSOR) for cell in cells if cell == model.cursor]
        for cell, brackets in marked:
            left = (cell.col - cols.start) * scale.width
            right = left + max(scale.width - 1, 2)  # tight squares share the gaps between them
            for x, side in zip((left, right), tiles.sides(brackets, scale), strict=True):
                for line, char in zip(lines, side, strict=True):
                    joined = (line[x][0], char) == (")", "(")
                    line[x] = " " if joined else char, tiles.bracket_style(line[x][1], brackets)
            if brackets == tiles.CURSOR and scale.height == 1 and cell not in model.squares:
                lines[0][left : right + 1] = [
                    (char, _AIM) for char, _ in lines[0][left : right + 1]
                ]
        return lines

    def _fleet(self, model: BoardModel) -> Strip:
        """Ship by ship if they fit, then as lengths, and at worst as a count."""
        if not model.fleet:
            return Strip([])
        room = self.width - 3
        afloat = [hull.length for hull in model.fleet if hull.afloat]
        state = model.damage or f"{len(afloat)}/{len(model.fleet)} afloat"
        count, sunk = [Segment(f"{state} ", theme.QUIET)], Style(color=theme.RED, dim=True)
        hulls = [
            Segment(f"{wounds.ljust(length, '■' if up else '#')} ", theme.PLAIN if up else sunk)
            for length, up, wounds in model.fleet
        ]
        lengths = [Segment(f"{length} ", theme.PLAIN) for length in afloat]
        spellings = map(Strip, (count + hulls, *[hulls] * (not model.damage), count + lengths))
        strip = next((strip for strip in spellings if strip.cell_length <= room + 1), Strip(count))
        indent = max((self.width - 1 - strip.cell_length) // 2, 0)
        return Strip([Segment(" " * indent, theme.PLAIN), *strip])

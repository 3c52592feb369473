"""The players' boards, as large and as many as the terminal has room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from battleship.core.cells import Cell
from battleship.terminal.app import theme
from battleship.terminal.app.board_model import BoardModel
from battleship.terminal.app.widgets.frame import Frame, frame_size
from battleship.terminal.app.widgets.tiles import NORMAL, SCALES, TIGHT, Scale

_GAP = 2
_SMALLEST = Size(12, 5)


class Arrangement(NamedTuple):
    shown: int
    across: int
    scale: Scale
    frame: Size
    gap: int = _GAP

    @property
    def size(self) -> Size:
        tiers = -(-self.shown // self.across)
        width = self.across * (self.frame.width + self.gap) - self.gap
        return Size(width, tiers * self.frame.height)


def arrange(boards: int, rows: int, cols: int, room: Size) -> Arrangement:
    """All of them if they fit. Otherwise two, which scroll if they must."""
    for count in (boards, min(boards, 2)):
        for scale in SCALES:
            frame = Size(*frame_size(rows, cols, scale))
            for tiers in range(1, count + 1):
                for gap in (_GAP, 0):
                    layout = Arrangement(count, -(-count // tiers), scale, frame, gap)
                    if layout.size.width <= room.width and layout.size.height <= room.height:
                        return layout
    widest = room.width // count
    scale = NORMAL if frame_size(rows, cols, NORMAL)[0] <= widest else TIGHT
    width, height = frame_size(rows, cols, scale)
    frame = Size(
        max(min(width, widest), _SMALLEST.width), max(min(height, room.height), _SMALLEST.height)
    )
    return Arrangement(count, count, scale, frame, 0)


class Boards(Widget):
    @dataclass
    class Pointed(Message):
        """The mouse is over a square. `button` is 0 unless it was clicked."""

        seat: int
        cell: Cell
        button: int

    def __init__(self) -> None:
        super().__init__()
        self._placed: list[tuple[Region, Frame, BoardModel]] = []
        self._lines: list[Strip] = []
        self._frames: dict[int, Frame] = {}
        self._followed: dict[int, object] = {}
        self._hovered: tuple[int, Cell] | None = None

    def show(self, models: Sequence[BoardModel], rows: int, cols: int, layout: Arrangement) -> None:
        self._placed = []
        for position, model in enumerate(models):
            old, frame = (
                self._frames.get(model.seat),
                Frame(rows, cols, layout.scale, *layout.frame),
            )
            frame.scroll(*(old.corner if old else (0, 0)))
            # Only when something has moved, so that the wheel can look elsewhere.
            if self._followed.get(model.seat) != (model.follow, layout):
                self._followed[model.seat] = model.follow, layout
                for cell in model.follow:
                    frame.reveal(cell)
            self._frames[model.seat] = frame
            tier, place = divmod(position, layout.across)
            region = Region(place * (frame.width + layout.gap), tier * frame.height, *layout.frame)
            self._placed.append((region, frame, model))
        self.styles.width, self.styles.height = layout.size
        self._draw()

    def _draw(self) -> None:
        lines: dict[int, Strip] = {}
        for region, frame, model in self._placed:
            for y, line in enumerate(frame.draw(model), region.y):
                lines[y] = lines.get(y, Strip([])).extend_cell_length(region.x, theme.PLAIN) + line
        before, self._lines = self._lines, list(lines.values())
        for y, (old, new) in enumerate(zip_longest(before, self._lines)):
            if old != new:
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else Strip([])
        return line.adjust_cell_length(self.size.width, theme.PLAIN).apply_style(self.rich_style)

    def _square_under(self, event: events.MouseEvent) -> tuple[int, Cell] | None:
        for region, frame, model in self._placed:
            if cell := frame.cell_at(event.x - region.x, event.y - region.y):
                return model.seat, cell
        return None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        before, self._hovered = self._hovered, self._square_under(event)
        if self._hovered and self._hovered != before:
            self.post_message(self.Pointed(*self._hovered, 0))

    def on_click(self, event: events.Click) -> None:
        if square := self._square_under(event):
            self.post_message(self.Pointed(*square, event.button))

    def _scroll(self, event: events.MouseEvent, down: int, across: int) -> None:
        if event.shift or event.ctrl:
            down, across = across, down
        for region, frame, _ in self._placed:
            if region.contains(event.x, event.y):
                frame.scroll(down, across)
        self._draw()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll(event, 2, 0)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll(event, -2, 0)

    def on_mouse_scroll_right(self, event: events.MouseScrollRight) -> None:
        self._scroll(event, 0, 2)

    def on_mouse_scroll_left(self, event: events.MouseScrollLeft) -> None:
        self._scroll(event, 0, -2)

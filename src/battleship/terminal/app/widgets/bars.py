"""Widgets that are one line high."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.widget import Widget
from textual.widgets import Static

from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key

_TAIL = 5


class Bar(Widget):
    """Words at the left, which give way to words at the right."""

    def __init__(self, classes: str) -> None:
        super().__init__(classes=classes)
        self._left, self._right = Text(), Text()

    def show(self, left: Text, right: Text | None = None) -> None:
        self._left, self._right = left, right or Text()
        self.refresh()

    def render(self) -> Text:
        left, right = self._left.copy(), Text.assemble(" " * bool(self._right), self._right)
        left.truncate(max(self.size.width - right.cell_len - 2, 1), overflow="ellipsis", pad=True)
        return Text.assemble(" ", left, right, " ")


class StatusLine(Static):
    """A sentence, which takes a second line only if it must."""

    def show(self, text: Text) -> None:
        one_line = self.size.height == 1 and text.cell_len <= self.size.width
        self.update(text, layout=not one_line)


class Item(NamedTuple):
    label: Text
    action: Callable[[], object] | None


class Buttons(Widget):
    """Labels in a row, which can be clicked."""

    def __init__(self, classes: str) -> None:
        super().__init__(classes=classes)
        self._items: Sequence[Item] = ()

    def show(self, items: Sequence[Item]) -> None:
        self._items = items
        self.refresh()

    def _fitted(self) -> list[Item]:
        """Shortened in the middle, so that both ends of every label can be read."""
        items = list(self._items)
        room = max((len(item.label) for item in items), default=0)
        while _width(items) > self.size.width and room > _TAIL + 2:
            room -= 1
            items = [Item(_shorten(label, room), action) for label, action in self._items]
        return items

    def render(self) -> Text:
        return Text("  ").join(item.label for item in self._fitted())

    def on_click(self, event: events.Click) -> None:
        x = event.x - self.gutter.left
        for label, action in self._fitted():
            if 0 <= x < label.cell_len and action:
                action()
            x -= label.cell_len + 2


class KeyBar(Buttons):
    def show_keys(self, keys: Sequence[Key], run: Callable[[Key], None]) -> None:
        def item(key: Key) -> Item:
            return Item(Text.assemble((key.cap, theme.KEY), f" {key.purpose}"), lambda: run(key))

        self.show([item(key) for key in keys if key.cap])

    def _fitted(self) -> list[Item]:
        """The last is kept, since it leads to the rest."""
        items = list(self._items)
        while len(items) > 1 and _width(items) > self.size.width:
            del items[-2]
        return items


def _shorten(label: Text, room: int) -> Text:
    if len(label) <= room:
        return label
    return Text(f"{label.plain[: room - _TAIL - 1]}…{label.plain[-_TAIL:]}", label.style)


def _width(items: Sequence[Item]) -> int:
    return sum(item.label.cell_len + 2 for item in items) - 2

"""Lines that arrive at the bottom, and can be scrolled back through."""

from collections.abc import Callable, Iterable
from itertools import islice

from rich.text import Text
from textual.widget import Widget


class Feed(Widget):
    def __init__(self, newest_first: Callable[[], Iterable[Text]], classes: str) -> None:
        super().__init__(classes=classes)
        self._newest_first = newest_first
        self._back = 0

    def rows(self, width: int, most: int) -> list[Text]:
        """The last rows, wrapped."""
        wrapped = (line.wrap(self.app.console, max(width, 1)) for line in self._newest_first())
        return list(islice((row for rows in wrapped for row in reversed(list(rows))), most))[::-1]

    def render(self) -> Text:
        width, height = self.size
        rows = self.rows(width, height + self._back)
        self._back = max(min(self._back, len(rows) - height), 0)
        return Text("\n").join(rows[:height])

    def look_back(self, rows: int) -> None:
        self._back = max(self._back + rows, 0)
        self.refresh()

    def catch_up(self) -> None:
        self.look_back(-self._back)

    def on_mouse_scroll_up(self) -> None:
        self.look_back(1)

    def on_mouse_scroll_down(self) -> None:
        self.look_back(-1)

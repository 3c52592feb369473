"""Things to choose from. All take `Text`, never strings that could be read as markup."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events, on
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import DataTable, OptionList

from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key


class Entry(NamedTuple):
    key: str
    label: str
    action: Callable[[], object]


def _label(entry: Entry, *, chosen: bool) -> Text:
    return Text.assemble("► " if chosen else "  ", (entry.key, theme.KEY), f"  {entry.label} ")


class Menu(OptionList):
    # A menu is one page, and Textual's paging fails on a list that has not been drawn yet.
    BINDINGS: ClassVar[list[BindingType]] = [("pageup", "first", ""), ("pagedown", "last", "")]

    def __init__(self, *entries: Entry) -> None:
        self._entries = entries
        super().__init__(*(_label(entry, chosen=entry is entries[0]) for entry in entries))

    @on(OptionList.OptionHighlighted)
    @on(events.Focus)
    @on(events.Blur)
    def _move_pointer(self) -> None:
        """A highlight alone would not show without colour."""
        focused = self.screen.focused is self
        for index, entry in enumerate(self._entries):
            label = _label(entry, chosen=focused and index == self.highlighted)
            self.replace_option_prompt_at_index(index, label)

    def shortcuts(self) -> list[Key]:
        return [Key(entry.key, entry.action) for entry in self._entries]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self._entries[event.option_index].action()


class NotesPanel(OptionList, can_focus=False):
    """Lines beside a board, which leave the keyboard to it."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: Sequence[Text] = ()

    def height_for(self, lines: Sequence[Text], width: int) -> int:
        """With its border, when long lines wrap."""
        return sum(len(line.wrap(self.app.console, max(width - 4, 1))) for line in lines) + 2

    def show(self, title: str, lines: Sequence[Text], chosen: int | None) -> None:
        self.border_title = Text(title)
        if lines != self._shown:
            self._shown = lines
            self.set_options(lines)
        self.highlighted = chosen


class Table(DataTable[Text]):
    """Rows by key. The cursor stays on its row while others come and go."""

    def __init__(self, *headings: str) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="css")
        self._headings = headings
        self._widest = 0
        self._shown: Mapping[str, Sequence[str]] | None = None

    @property
    def chosen(self) -> str | None:
        return list(self._shown)[self.cursor_row] if self._shown else None

    def show(self, rows: Mapping[str, Sequence[str]]) -> None:
        if self._shown is None or list(rows.items()) != list(self._shown.items()):
            self._fill(rows)

    def on_resize(self) -> None:
        if self._shown and self._widest != self._widest_cell():
            self._fill(self._shown)

    def _widest_cell(self) -> int:
        """So that one long name does not push the other columns out of sight."""
        return max(self.app.size.width // 4, 12)

    def _fill(self, rows: Mapping[str, Sequence[str]]) -> None:
        self._widest = self._widest_cell()
        chosen, row, top = self.chosen, self.cursor_row, self.scroll_y
        self._shown = rows
        self.clear(columns=True)
        # Left to itself, the table can be drawn once before it has measured its columns.
        for index, heading in enumerate(self._headings):
            width = max((cell_len(cells[index]) for cells in rows.values()), default=0)
            width = width if heading == self._headings[-1] else min(width, self._widest)
            self.add_column(heading, width=max(width, len(heading)))
        for key, cells in rows.items():
            texts = [Text(cell) for cell in cells]
            for text in texts[:-1]:
                text.truncate(self._widest, overflow="ellipsis")
            self.add_row(*texts, key=key)
        self.scroll_y = top
        self.move_cursor(row=list(rows).index(chosen) if chosen and chosen in rows else row)


class Choice(Widget, can_focus=True):
    """One of a few values, to step through."""

    def __init__(self, notes: Mapping[str, str], stepped: Callable[[], None]) -> None:
        """`notes` has each value, and what it means."""
        super().__init__()
        self._notes = dict(notes)
        self._stepped = stepped
        self.value = next(iter(notes), "")

    def choose(self, value: str) -> None:
        self._notes.setdefault(value, "")
        self.value = value
        self.refresh()

    def step(self, by: int) -> None:
        if values := list(self._notes):
            self.choose(values[(values.index(self.value) + by) % len(values)])
            self._stepped()

    def on_click(self, event: events.Click) -> None:
        self.step(-1 if event.x < 2 else 1)

    def render(self) -> Text:
        style = theme.KEY + theme.REVERSE if self.has_focus else theme.PLAIN
        note = self._notes.get(self.value, "")
        return Text.assemble((f"◄ {self.value} ►", style), (f"  {note}", theme.QUIET))

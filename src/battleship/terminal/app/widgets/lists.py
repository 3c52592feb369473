"""Things to choose from. All take `Text`, never strings that could be read as markup."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events, on
from textual.binding import BindingType
from textual.message import Message
from textual.widget import Widget
from textual.widgets import DataTable, OptionList

from battleship.terminal.app import look
from battleship.terminal.app.keys import Key


class Entry(NamedTuple):
    key: str
    label: str
    action: Callable[[], object]


def _label(entry: Entry, *, chosen: bool) -> Text:
    return Text.assemble("► " if chosen else "  ", (entry.key, look.KEY), f"  {entry.label} ")


class Menu(OptionList):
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


class Sheet(OptionList, can_focus=False):
    """Lines beside a board, which leave the keyboard to it."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: Sequence[Text] = ()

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
        self._shown: Mapping[str, Sequence[str]] | None = None

    @property
    def chosen(self) -> str | None:
        return list(self._shown)[self.cursor_row] if self._shown else None

    def show(self, rows: Mapping[str, Sequence[str]]) -> None:
        if self._shown is not None and list(rows.items()) == list(self._shown.items()):
            return
        chosen, row, top = self.chosen, self.cursor_row, self.scroll_y
        self._shown = rows
        self.clear(columns=True)
        self.add_columns(*self._headings)
        for key, cells in rows.items():
            self.add_row(*map(Text, cells), key=key)
        self.scroll_y = top
        self.move_cursor(row=list(rows).index(chosen) if chosen and chosen in rows else row)


class Choice(Widget, can_focus=True):
    """One of a few values, stepped through with the arrows or a click."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("left", "step(-1)", ""),
        ("right,space", "step(1)", ""),
        ("enter", "submit", ""),
    ]

    class Submitted(Message):
        pass

    @dataclass
    class Changed(Message):
        choice: "Choice"

    def __init__(self, notes: Mapping[str, str]) -> None:
        """`notes` has each value, and what it means."""
        super().__init__()
        self._notes = dict(notes)
        self.value = next(iter(notes))

    def choose(self, value: str) -> None:
        self._notes.setdefault(value, "")
        self.value = value
        self.refresh()

    def action_step(self, step: int) -> None:
        values = list(self._notes)
        self.choose(values[(values.index(self.value) + step) % len(values)])
        self.post_message(self.Changed(self))

    def action_submit(self) -> None:
        self.post_message(self.Submitted())

    def on_click(self, event: events.Click) -> None:
        self.action_step(-1 if event.x < 2 else 1)

    def render(self) -> Text:
        style = look.KEY + look.REVERSE if self.has_focus else look.PLAIN
        return Text.assemble(
            (f"◄ {self.value} ►", style), (f"  {self._notes[self.value]}", look.QUIET)
        )

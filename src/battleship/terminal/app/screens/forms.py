"""Pages that ask for a few things, and then do one."""

from collections.abc import Iterable, Mapping

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Static

from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Choice


def text_field(value: str = "", placeholder: str = "") -> Input:
    return Input(value, placeholder, compact=True, max_length=1000)


class Form(Page):
    verb = ""
    """What Enter does."""

    def __init__(
        self, session: Session | None, fields: Mapping[str, Widget], advice: Mapping[str, str]
    ) -> None:
        super().__init__(session)
        self._fields = fields
        self._labels = {field: Static(label, classes="label") for label, field in fields.items()}
        self._advice = advice
        self._footnote = Static(classes="footnote")

    async def submit(self) -> None:
        raise NotImplementedError

    def footnote(self) -> Text:
        return Text()

    def body(self) -> ComposeResult:
        rows = (Horizontal(label, field, classes="field") for field, label in self._labels.items())
        box = VerticalScroll(*rows, self._footnote, classes="box", can_focus=False)
        box.border_title = Text(self.heading)
        yield box

    def hint(self) -> Text:
        label = next((label for label, field in self._fields.items() if field is self.focused), "")
        return Text(
            "One moment…" if self.pending.busy else self._advice.get(label, ""), theme.QUIET
        )

    def keys(self) -> Iterable[Key]:
        choice = self.focused if isinstance(self.focused, Choice) else None
        # In a text field, Enter must queue up behind what was typed before it.
        yield Key("enter" if choice else "", self.on_input_submitted, "Enter", self.verb)
        if len(self._fields) > 1:
            yield Key("down tab", self.focus_next, "↑↓", "field")
            yield Key("up shift+tab", self.focus_previous)
        if choice:
            yield Key("right space", lambda: choice.step(1), "←→", "change")
            yield Key("left", lambda: choice.step(-1))
        yield from super().keys()

    def redraw(self) -> None:
        super().redraw()
        for field, label in self._labels.items():
            label.set_class(field is self.focused, "current")
        footnote = self.footnote()
        self._footnote.display = bool(footnote)
        self._footnote.update(footnote)

    def on_input_submitted(self) -> None:
        self.clear_error()
        self.pending.start(self.submit)

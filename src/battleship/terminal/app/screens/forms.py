"""Pages that ask for a few things, and then do one."""

from collections.abc import Awaitable, Callable, Iterable, Mapping

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Static

from battleship.client.address import Address
from battleship.core.errors import Malformed
from battleship.protocol.names import check_name
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Choice

Visit = Callable[[Address, str | None], Awaitable[object]]
"""Connects to a server under a name, and shows its lobby."""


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


class ConnectForm(Form):
    heading, verb = "Connect to a server", "connect"

    def __init__(self, server: str, name: str, visit: Visit) -> None:
        self._visit = visit
        self._server = text_field(server)
        self._player = text_field(name, "as last time, or a guest")
        super().__init__(
            None,
            {"Server": self._server, "Your name": self._player},
            {
                "Server": "HOST or HOST:PORT, after tls:// if it uses TLS.",
                "Your name": "A name keeps your record. Its token is saved on this machine.",
            },
        )

    async def submit(self) -> None:
        name = self._player.value.strip()
        await self._visit(Address.parse(self._server.value), check_name(name) if name else None)


class CodeForm(Form):
    def __init__(self, session: Session, *, watch: bool) -> None:
        self.verb = "watch" if watch else "join"
        self.heading = f"{self.verb.capitalize()} a game"
        self._enter = session.enter
        self._ask = session.client.watch if watch else session.client.join
        self._code = text_field()
        super().__init__(
            session, {"Code": self._code}, {"Code": "Whoever opened the game has its code."}
        )

    async def submit(self) -> None:
        if not (code := self._code.value.strip()):
            raise Malformed("type the game's code")
        await self._enter(self._ask(code))

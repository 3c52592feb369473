"""The player's name: taking one, taking it to another device, and signing out."""

from collections.abc import Callable, Iterable

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from battleship.core.errors import BattleshipError
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.dialogs import Question
from battleship.terminal.app.screens.forms import Form, text_field
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Entry, Menu
from battleship.terminal.login import KEEP_THE_LINK

_QR_STYLE = Style(color="#ffffff", bgcolor="#000000")
_QR_MARGIN = 2
_LIGHT_HALVES = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}


class AccountPage(Page):
    heading = "Your name"
    session: Session

    def __init__(self, session: Session, sign_out: Callable[[], None]) -> None:
        super().__init__(session)
        self._sign_out = sign_out
        naming = [Entry("n", "Take a name", self._take_name)] * session.login.is_guest
        self._menu = Menu(
            *naming,
            Entry("l", "Show a sign-in link, to keep or for another device", self._show_link),
            Entry("s", "Sign out", self._ask_before_signing_out),
        )

    def body(self) -> ComposeResult:
        words = "Its token is saved on this machine."
        if self.session.login.is_guest:
            words = "A guest's games are not rated. If you take a name, your games go with you."
        box = Vertical(Static(Text(words)), self._menu, classes="box")
        box.border_title = Text(self.session.client.name or "")
        yield box

    def keys(self) -> Iterable[Key]:
        yield from self._menu.shortcuts()
        yield key_hint("↑↓", "choose")
        yield key_hint("Enter", "go", self._menu.action_select)
        yield from super().keys()

    def _take_name(self) -> None:
        if self.app.screen is self:
            self.app.switch_screen(NameForm(self.session))

    def _show_link(self) -> None:
        self.open(SignInLinkPage(self.session))

    def _ask_before_signing_out(self) -> None:
        name = self.session.client.name
        question = Question(
            "Sign out?",
            f"This machine forgets {name}. Only a sign-in link leads back to that name.",
            Entry("n", "No, stay", lambda: None),
            Entry("l", "Show the link first", self._show_link),
            Entry("y", "Yes, sign out", self._try_to_sign_out),
        )
        self.open(question)

    def _try_to_sign_out(self) -> None:
        try:
            self._sign_out()
        except BattleshipError as error:
            self.show_error(error)


class NameForm(Form):
    heading, verb = "Take a name", "take it"
    session: Session

    def __init__(self, session: Session) -> None:
        self._typed = text_field()
        advice = "Letters, digits, _, - or . Everybody sees it."
        super().__init__(session, {"Name": self._typed}, {"Name": advice})

    async def submit(self) -> None:
        session = self.session
        await session.login.take_name(self._typed.value)
        advice = "Under Your name is a sign-in link to keep."
        session.announcements.say(f"You are now {session.client.name}. {advice}")
        self.back()


class SignInLinkPage(Page):
    heading = "Sign-in link"
    session: Session

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._how, self._secret = session.login.ways_back()
        self._as_qr_code = False
        self._text = Static(classes="summary")

    def body(self) -> ComposeResult:
        yield self._text

    def redraw(self) -> None:
        super().redraw()
        words = Text.assemble(f"\n{self._how}\n\n", (self._secret, theme.STRONG))
        self._text.update(_qr_code(self._secret) if self._as_qr_code else words)

    def hint(self) -> Text:
        return Text(KEEP_THE_LINK, theme.QUIET)

    def keys(self) -> Iterable[Key]:
        yield Key("c", self._copy, "c", "copy")
        if self.session.login.sign_in_link:
            yield Key("tab", self._switch, "Tab", "link" if self._as_qr_code else "QR code")
        yield from super().keys()

    def _switch(self) -> None:
        self._as_qr_code = not self._as_qr_code

    def _copy(self) -> None:
        self.app.copy_to_clipboard(self._secret)
        self.session.announcements.say("Copied, if your terminal allows that.")


def _qr_code(link: str) -> Text:
    """Two rows of squares to a line."""
    import segno  # slow to load

    rows = [list(row) for row in segno.make_qr(link, error="L").matrix_iter(border=_QR_MARGIN)]
    rows.append([1] * len(rows))
    lines = (
        "".join(_LIGHT_HALVES[halves] for halves in zip(top, bottom, strict=True))
        for top, bottom in zip(rows[::2], rows[1::2], strict=True)
    )
    return Text("\n").join(Text(line, _QR_STYLE) for line in lines)

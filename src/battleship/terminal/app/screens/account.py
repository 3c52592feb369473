"""The player's name: taking one, taking it to another device, and signing out."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from battleship.core.text import counted
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.pending import Job
from battleship.terminal.app.screens.dialogs import Question
from battleship.terminal.app.screens.forms import Form, text_field
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Entry, Menu
from battleship.terminal.login import KEEP_IT_SECRET, WayIn

_QR_STYLE = Style(color="#ffffff", bgcolor="#000000")
_QR_MARGIN = 2
_LIGHT_HALVES = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}


class AccountPage(Page):
    heading = "Your name"
    session: Session

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._menu = Menu(
            Entry("n", "Take a name", self._take_name)
            if session.login.is_guest
            else self._asking("p", "Get a recovery phrase, to write down", self._offer_phrase),
            self._asking("l", "Show a sign-in link for another device", self._show_link),
            self._asking("o", "Sign out on the other devices", self._offer_to_sign_out_others),
            self._asking("s", "Sign out", self._offer_to_sign_out),
        )

    def _asking(self, key: str, label: str, job: Job) -> Entry:
        return Entry(key, label, lambda: self.pending.start(job))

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

    async def _show_link(self) -> None:
        self.open(SecretPage(self.session, await self.session.login.new_link(), "Sign-in link"))

    async def _offer_phrase(self) -> None:
        if await self.session.login.needs_phrase():
            return await self._show_phrase()
        new = self._asking("y", "Yes, make a new one", self._show_phrase)
        return self._ask("A new phrase?", "The phrase that you have will stop working.", new)

    async def _show_phrase(self) -> None:
        self.open(SecretPage(self.session, await self.session.login.new_phrase()))

    async def _offer_to_sign_out_others(self) -> None:
        if others := (await self.session.client.devices()).count - 1:
            yes = self._asking("y", "Yes, sign them out", self._sign_out_others)
            self._ask("Sign out elsewhere?", f"{counted(others, 'other device')}, bots too.", yes)
        else:
            self.session.announcements.say("No other device has this name.")

    async def _sign_out_others(self) -> None:
        await self.session.client.sign_out_others()
        self.session.announcements.say("Only this machine has your name now.")

    async def _offer_to_sign_out(self) -> None:
        login = self.session.login
        phrase = self._asking("p", "Get a new recovery phrase first", self._offer_phrase)
        yes = self._asking("y", "Yes, sign out", login.sign_out)
        self._ask(
            "Sign out?", await login.sign_out_warning(), *[phrase] * (not login.is_guest), yes
        )

    def _ask(self, question: str, detail: str, *answers: Entry) -> None:
        self.open(Question(question, detail, Entry("n", "No", lambda: None), *answers))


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
        session.announcements.say(f"You are now {session.client.name}.")
        phrase = await session.login.new_phrase()
        if self.app.screen is self:
            self.app.switch_screen(SecretPage(session, phrase))


class SecretPage(Page):
    session: Session

    def __init__(self, session: Session, way: WayIn, heading: str = "Recovery phrase") -> None:
        super().__init__(session)
        self.heading, self._way = heading, way
        self._as_qr_code = False
        self._text = Static(classes="summary")

    def body(self) -> ComposeResult:
        yield self._text

    def redraw(self) -> None:
        super().redraw()
        words = Text.assemble(f"\n{self._way.how}\n\n", (self._way.secret, theme.STRONG))
        self._text.update(_qr_code(self._way.secret) if self._as_qr_code else words)

    def hint(self) -> Text:
        return Text(KEEP_IT_SECRET, theme.QUIET)

    def keys(self) -> Iterable[Key]:
        yield Key("c", self._copy, "c", "copy")
        if self._way.is_link:
            yield Key("tab", self._switch, "Tab", "link" if self._as_qr_code else "QR code")
        yield from super().keys()

    def _switch(self) -> None:
        self._as_qr_code = not self._as_qr_code

    def _copy(self) -> None:
        self.app.copy_to_clipboard(self._way.secret)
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

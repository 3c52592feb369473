"""The form that leads to a game or a tournament by its code."""

from battleship.client import Refused
from battleship.core.errors import Malformed
from battleship.protocol.links import is_tournament_code, read_code
from battleship.terminal import replays
from battleship.terminal.app.screens.forms import Form, text_field
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.replay import ReplayPage
from battleship.terminal.app.screens.tournament import TournamentPage
from battleship.terminal.app.session import Session


class CodeForm(Form):
    session: Session

    def __init__(self, session: Session, *, watch: bool) -> None:
        self.verb = "watch" if watch else "join"
        self.heading = f"{self.verb.capitalize()} a game"
        self._watch = watch
        self._code = text_field()
        advice = "The code or the link of a game, or of a tournament."
        super().__init__(session, {"Code": self._code}, {"Code": advice})

    async def submit(self) -> None:
        if not self._code.value.strip():
            raise Malformed("type the game's code")
        client, code = self.session.client, read_code(self._code.value)
        if not is_tournament_code(code):
            ask = client.watch if self._watch else client.join
            try:
                await self.session.enter(lambda: ask(code))
            except Refused as refusal:
                lines = await replays.instead_of_joining(client, code, refusal)
                self._give_way(replay := ReplayPage(self.session, lines))
                replay.show_error("that game is over, so here is its replay")
        else:
            await (client.tournament(code) if self._watch else client.enter(code))
            self._give_way(TournamentPage(self.session, code))

    def _give_way(self, page: Page) -> None:
        if self.app.screen is self:
            self.app.switch_screen(page)

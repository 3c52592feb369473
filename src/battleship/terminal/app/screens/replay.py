"""A finished game to step through."""

from collections.abc import Iterable, Sequence

from battleship.client import messages
from battleship.terminal.app.game_log import GameLog
from battleship.terminal.app.keys import Key
from battleship.terminal.app.phases.replaying import Replaying
from battleship.terminal.app.screens.boards_page import BoardsPage
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.review import review_key
from battleship.terminal.app.session import Session

SECONDS_A_SHOT = 0.4


def open_replay(page: Page, session: Session, code: str) -> None:
    async def fetch() -> None:
        page.open(ReplayPage(session, await session.client.replay(code)))

    page.request(fetch)


class ReplayPage(BoardsPage):
    def __init__(self, session: Session, lines: Sequence[messages.Message]) -> None:
        super().__init__(session)
        self._phase = Replaying(self, lines)
        game = self._phase.game
        self.heading = f"Replay of {game.code}  {game.rules.brief}"

    @property
    def phase(self) -> Replaying:
        return self._phase

    @property
    def game_log(self) -> GameLog:
        return self._phase.game_log

    def on_mount(self) -> None:
        self.set_interval(SECONDS_A_SHOT, self._tick)

    def _tick(self) -> None:
        if self._phase.playing:
            self._phase.play_on()
            self.changed()

    def keys(self) -> Iterable[Key]:
        yield from self.phase.keys()
        yield review_key(self, self.session, self._phase.game.code)
        yield from self.scroll_keys(self._log)
        yield from super().keys()

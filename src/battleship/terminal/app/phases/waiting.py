"""Before every seat is taken."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from rich.text import Text

from battleship.client import GameState
from battleship.terminal import notices, yours
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.phases.base import Notes, PageActions, Phase
from battleship.terminal.app.session import Session


class Waiting(Phase):
    def __init__(
        self, page: PageActions, game: GameState, session: Session, fill: Callable[[], None]
    ) -> None:
        super().__init__(page, game)
        self._session, self._fill = session, fill

    def headline(self) -> Text:
        return Text(notices.waiting_for(self._session.login, self.game))

    def hint(self) -> Text:
        row = yours.row_of(self._session.client, self.game.code)
        if row is None or row.seconds is None:
            return Text()
        lapses = datetime.now().astimezone() + timedelta(seconds=row.seconds)
        words = f"It stays open until {lapses:%a %H:%M}, even if you play something else or quit."
        return Text(words, theme.QUIET)

    def keys(self) -> Iterable[Key]:
        row = yours.row_of(self._session.client, self.game.code)
        if row and row.how in ("public", "private") and self.game.view.seat == 0:
            yield Key("f", self._fill, "f", "fill with the computer")

    def seats(self) -> list[int]:
        return []

    def notes(self) -> Notes:
        game = self.game
        row = yours.row_of(self._session.client, game.code)
        seats = [Text(f"  {name}", theme.NAME) for name in game.players]
        if row and row.player and row.state == "waiting":
            seats.append(Text(f"  (kept for {row.player})", theme.QUIET))
        seats += [Text("  (free)", theme.QUIET)] * (game.rules.players - len(seats))
        if not (ways := notices.ways_to_join(self._session.login, game)):
            return Notes("Seats", seats)
        code = Text.assemble("Others join with the code ", (game.code, theme.KEY), ", or with")
        how = [Text(f"  {way}", theme.STRONG) for way in ways]
        return Notes("Seats", [code, *how, Text(" "), *seats])

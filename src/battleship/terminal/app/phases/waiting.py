"""Before every seat is taken."""

from collections.abc import Iterable

from rich.text import Text

from battleship.client import GameState
from battleship.core.text import counted
from battleship.terminal.app import look
from battleship.terminal.app.keys import Key
from battleship.terminal.app.phases.base import Host, Notes, Phase


class Waiting(Phase):
    def __init__(self, host: Host, game: GameState, join_command: str) -> None:
        super().__init__(host, game)
        self._join_command = join_command

    def headline(self) -> Text:
        missing = self.game.rules.players - len(self.game.players)
        return Text(f"Waiting for {counted(missing, 'more player')}")

    def keys(self) -> Iterable[Key]:
        return ()

    def seats(self) -> list[int]:
        return []

    def notes(self) -> Notes:
        game = self.game
        seats = [Text(f"  {name}", look.NAME) for name in game.players]
        seats += [Text("  (free)", look.QUIET)] * (game.rules.players - len(seats))
        invitation = [
            Text.assemble("Others join with the code ", (game.code, look.KEY), ", or by running"),
            Text(f"  {self._join_command}", look.STRONG),
            Text(" "),
        ]
        return Notes("Seats", [*invitation, *seats] if self._join_command else seats)

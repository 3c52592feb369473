"""Before every seat is taken."""

from rich.text import Text

from battleship.client import GameState
from battleship.core.text import counted
from battleship.terminal.app import look
from battleship.terminal.app.phases.base import Host, Notes, Phase


class Waiting(Phase):
    def __init__(self, host: Host, game: GameState, join_command: str) -> None:
        """A rematch has no `join_command`: its seats are kept for its players."""
        super().__init__(host, game)
        self._join_command = join_command

    def headline(self) -> Text:
        missing = self.game.rules.players - len(self.game.players)
        purpose = "" if self._join_command else " to accept the rematch"
        return Text(f"Waiting for {counted(missing, 'more player')}{purpose}")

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

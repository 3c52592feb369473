"""Before every seat is taken."""

from rich.text import Text

from battleship.client import GameState
from battleship.terminal.app import theme
from battleship.terminal.app.phases.base import Notes, PageActions, Phase
from battleship.text.wording import describe_wait


class Waiting(Phase):
    def __init__(self, page: PageActions, game: GameState, join_command: str) -> None:
        """A rematch has no `join_command`: its seats are kept for its players."""
        super().__init__(page, game)
        self._join_command = join_command

    def headline(self) -> Text:
        purpose = "" if self._join_command else " to accept the rematch"
        return Text(describe_wait(self.game.players, self.game.rules) + purpose)

    def seats(self) -> list[int]:
        return []

    def notes(self) -> Notes:
        game = self.game
        seats = [Text(f"  {name}", theme.NAME) for name in game.players]
        seats += [Text("  (free)", theme.QUIET)] * (game.rules.players - len(seats))
        invitation = [
            Text.assemble("Others join with the code ", (game.code, theme.KEY), ", or by running"),
            Text(f"  {self._join_command}", theme.STRONG),
            Text(" "),
        ]
        return Notes("Seats", [*invitation, *seats] if self._join_command else seats)

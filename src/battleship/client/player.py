"""All that a client knows, built from the server's lines: its name, its game and what is its own.

No I/O.
"""

import time
from dataclasses import replace

from battleship.client.state import GameState
from battleship.protocol import messages, tournaments
from battleship.protocol.messages import Message
from battleship.protocol.nudges import OnScreen

_CLOSED_KEPT = 50


class PlayerState:
    def __init__(self) -> None:
        self.welcome: messages.Welcome | None = None
        self.game: GameState | None = None
        self.paused = False
        self.asked_about: set[str] = set()
        self.invitations: dict[str, messages.Invited] = {}
        self.yours: list[messages.Yours] = []
        self.status: messages.Status | None = None
        self.status_at = time.monotonic()
        self.closed: dict[str, messages.Closed] = {}
        self.finished: dict[str, tournaments.Finished] = {}
        self._rows_so_far: list[messages.Yours] = []
        self._rated: messages.Rated | None = None
        """The last, since it comes before the game that it is about."""

    def connect_again(self) -> None:
        """Forget what a new connection is told again if it still holds."""
        self.paused, self.invitations, self._rows_so_far = False, {}, []

    def yours_now(self) -> list[messages.Yours]:
        """The server does not repeat the status for each turn of the live game that we are at."""
        game = self.game
        if not (game and game.seated and (mover := game.mover) is not None):
            return self.yours
        state = "playing" if mover != game.view.seat else "turn" if game.view.turn else "placing"
        return [
            replace(row, state=state, player=game.players[mover])
            if row.game == game.code and row.state in ("placing", "turn", "playing")
            else row
            for row in self.yours
        ]

    def apply(self, message: Message) -> bool:
        """Take a line in. False if it was known already."""
        match message:
            case messages.Seated() | messages.Game():
                self._go_to(message)
            case messages.Cancelled(code) if self.game and self.game.code == code:
                self.game = None
            case messages.Welcome():
                self.welcome = message
            case messages.Paused() | messages.Resumed():
                self.paused = isinstance(message, messages.Paused)
            case OnScreen(code):
                self.asked_about.add(code)
            case messages.Rated():
                self._rated = message
            case messages.Invited(code):
                self.invitations[code] = message
            case messages.Closed(code) | messages.Declined(code):
                if (invited := self.invitations.pop(code, None)) and self.game:
                    self._drop_rematch_offer(self.game, invited)
                if isinstance(message, messages.Closed):
                    self.closed = dict([*self.closed.items(), (code, message)][-_CLOSED_KEPT:])
            case tournaments.Finished(code):
                self.finished[code] = message
            case messages.Yours():
                self._rows_so_far.append(message)
            case messages.Status():
                self.status, self.yours, self._rows_so_far = message, self._rows_so_far, []
                self.status_at = time.monotonic()
        return self.game is None or self.game.apply(message)

    def _go_to(self, line: messages.Seated | messages.Game) -> None:
        me = self.welcome.name if self.welcome else None
        if me in line.players:
            self.invitations.pop(line.game, None)
        if self.game is None or self.game.code != line.game:
            self.game = GameState(line.game, line.players, line.rules, me)
            for earlier in filter(None, [self._rated, *self.yours]):
                self.game.apply(earlier)

    @staticmethod
    def _drop_rematch_offer(game: GameState, invited: messages.Invited) -> None:
        if invited.player in game.want_rematch and invited.rules == game.rules:
            game.want_rematch.clear()

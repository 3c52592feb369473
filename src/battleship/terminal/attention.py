"""Telling the server what the player has seen, which starts a placing clock or settles a result.

A terminal cannot know that anybody is looking at it. So what is on the screen counts as seen only
if a key has just been pressed, or else at the next one.
"""

import time
from contextlib import suppress

from battleship.client import Client, GameState, Refused

AT_THE_KEYBOARD = 60
"""Seconds after a key."""


class Attention:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._last_input = time.monotonic()
        self._result_seen: GameState | None = None
        self._busy = False

    def note_input(self) -> None:
        self._last_input = time.monotonic()

    def is_due(self, game: GameState) -> bool:
        """Whether `confirm` has anything to say, if this game is on the screen."""
        if self._busy or time.monotonic() - self._last_input >= AT_THE_KEYBOARD:
            return False
        if game.phase == "over":
            return game.view.seat is not None and game is not self._result_seen
        return game.unseen and game.phase != "waiting"

    async def confirm(self, game: GameState) -> None:
        if self.is_due(game):
            self._busy = True
            self._result_seen = game if game.phase == "over" else None
            try:
                await self.seen(game.code)
            finally:
                self._busy = False

    async def seen(self, code: str) -> None:
        with suppress(Refused):  # then it is only told again
            await self._client.seen(code)

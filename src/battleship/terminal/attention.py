"""Telling the server what the player has seen, which starts a clock or settles a result.

A terminal cannot know that anybody is looking at it. So what is on the screen counts as seen only
if a key has just been pressed, or else at the next one.
"""

import math
import time
from contextlib import suppress

from battleship.client import Client, GameState, Refused

AT_THE_KEYBOARD = 10
"""Seconds after a key."""


class Attention:
    def __init__(self, client: Client, *, script: bool = False) -> None:
        """A `script` presses no keys, and never looks away."""
        self._client, self._script = client, script
        self._last_input = time.monotonic()
        self._result_seen: tuple[GameState, str] | None = None
        self._busy = False

    def note_input(self) -> None:
        self._last_input = time.monotonic()

    def look_away(self) -> None:
        self._last_input = -math.inf

    @property
    def looking(self) -> bool:
        return self._script or time.monotonic() - self._last_input < AT_THE_KEYBOARD

    def is_due(self, game: GameState) -> bool:
        """Whether `confirm` has anything to say, if this game is on the screen."""
        if self._busy or not self.looking or game.view.seat is None:
            return False
        return self._client.would_nudge(game.code) or self._is_unseen(game)

    def _is_unseen(self, game: GameState) -> bool:
        return game.unseen if game.seated else (game, game.phase) != self._result_seen

    async def confirm(self, game: GameState) -> None:
        if self.is_due(game):
            self._busy, unseen = True, self._is_unseen(game)
            self._result_seen = None if game.seated else (game, game.phase)
            try:
                if unseen:
                    await self.seen(game.code)
                if self._client.would_nudge(game.code):
                    with suppress(Refused):
                        await self._client.no_nudge(game.code)
            finally:
                self._busy = False

    async def seen(self, code: str) -> None:
        with suppress(Refused):  # then it is only told again
            await self._client.seen(code)

"""Where line mode prints, and when it reads."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from battleship.client import Client, GameState
from battleship.core import events
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.text import narration


class Quit(Exception):
    pass


class Console:
    """Input that is not `interactive` is read only when the game wants some, so scripts work."""

    def __init__(
        self,
        read: Callable[[], Awaitable[str | None]],
        write: Callable[[str], None],
        *,
        interactive: bool,
        bell: bool,
    ) -> None:
        self.interactive = interactive
        self._read, self._write, self._bell = read, write, bell
        self._wants_input = asyncio.Event()

    def say(self, lines: Iterable[str]) -> None:
        if lines := list(lines):
            self._write("\n".join(map(printable, lines)))

    def narrate(self, game: GameState, event: events.Event, *, catching_up: bool = False) -> None:
        if game.awarded and isinstance(event, events.Over):
            self.say([game.because])
            return
        lines = narration.narrate(
            *(event, game.view, game.players),
            catching_up=catching_up,
            seconds=game.seconds_left,
            verb="",
            because=game.because,
        )
        self.say(lines)

    def ring(self) -> None:
        if self._bell:
            self._write("\a")

    def want_input(self) -> None:
        self._wants_input.set()

    async def read(self) -> str:
        if not self.interactive:
            await self._wants_input.wait()
        if (line := await self._read()) is None:
            raise Quit
        return line

    async def move(self, client: Client, request: Awaitable[None]) -> None:
        """If it succeeds, a script's next line waits until the game wants it."""
        wanted = self._wants_input.is_set()
        self._wants_input.clear()
        try:
            await request
        except BattleshipError:
            if wanted and not client.paused:
                self._wants_input.set()
            raise

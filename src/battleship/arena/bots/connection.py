"""The arena's side of one game with a bot, over a socket or over pipes."""

import asyncio
from abc import ABC, abstractmethod

from battleship.core.log import Fired, Laid
from battleship.core.rules import Rules
from battleship.core.view import View
from battleship.protocol.raw import GAME_OVER, RawConnection

UNASKED_BYTES = 200


def as_text(message: bytes) -> str:
    return message.decode(errors="replace").removesuffix("\n")


class Connection(ABC):
    """A `RawConnection` with somewhere to write, and a queue for its replies."""

    def __init__(self, rules: Rules) -> None:
        self._raw = RawConnection(rules)
        self._replies: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.has_sent = False
        self.unasked = b""
        """The first bytes that answered no request."""
        self.start_up: float = 0
        """The least time for its first reply, if that has to include starting the bot."""

    @property
    def request(self) -> bytes:
        """The one that is waiting for a good reply."""
        return self._raw.request

    def ask(self, view: View, seat: int) -> None:
        self._write(self._raw.ask(view, seat))

    async def reply(self) -> bytes | None:
        """None if the bot has hung up."""
        return await self._replies.get()

    def parse(self, reply: bytes, seat: int) -> Laid | Fired:
        return self._raw.move(reply, seat)

    def refuse(self) -> bool:
        """Send the request again. False if that was one refusal too many."""
        self._write(request := self._raw.refuse())
        return bool(request)

    def say_game_over(self) -> None:
        """What the bot sends next is kept in `unasked`."""
        self._raw.withdraw()
        self.unasked = b""
        self._write(GAME_OVER)

    @abstractmethod
    def _write(self, data: bytes) -> None: ...

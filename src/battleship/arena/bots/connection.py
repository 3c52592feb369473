"""The arena's side of one game with a bot, over a socket or over pipes."""

import asyncio
from collections.abc import Callable

from battleship.core.rules import Rules
from battleship.protocol.raw import RawConnection

UNASKED_BYTES = 200


def as_text(message: bytes) -> str:
    return message.decode(errors="replace").removesuffix("\n")


class Connection:
    """A `RawConnection` with somewhere to write, and somebody to hand its replies to."""

    write: Callable[[bytes], None]

    def __init__(self, rules: Rules) -> None:
        self.raw = RawConnection(rules)
        self.late: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.on_reply: Callable[[bytes | None], None] = self.late.put_nowait
        """It gets None if the bot hangs up. With nobody waiting, replies are kept in `late`."""
        self.has_sent = self.hung_up = False
        self.unasked = b""
        """The first bytes that answered no request."""
        self.start_up: float = 0
        """The least time for its first reply, if that has to include starting the bot."""

    def hang_up(self) -> None:
        """The bot has gone."""
        self.hung_up = True
        self.on_reply(None)

    def say_game_over(self, line: bytes) -> None:
        """What the bot sends next is kept in `unasked`."""
        self.raw.withdraw()
        self.unasked = b""
        self.write(line)

"""When output is sent: players' at the end of each tick, and spectators' as time allows.

A write to a peer that has gone back to sleep costs the kernel more than a move costs the game. Sent
back to back, writes find a busy peer (a proxy, or a process of many bots) still awake, and the
lines for one connection share a packet.
"""

import asyncio
from typing import Protocol

from battleship._tasks import Paced


class Unsent(Protocol):
    def flush(self) -> None: ...


class Outbox:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[Unsent] = []
        self._spectators = Paced(0.001)
        self.endings = Paced(0.004)
        """Of connections, which come in thousands when a process full of bots is killed."""

    def add(self, connection: Unsent) -> None:
        if not self._waiting:
            self._loop.call_soon(self.flush)
        self._waiting.append(connection)

    def add_spectator(self, connection: Unsent) -> None:
        self._spectators.add(connection.flush)

    def flush(self) -> None:
        connections, self._waiting = self._waiting, []
        for connection in connections:
            connection.flush()

"""When output is sent: players' at the end of each tick, and spectators' as time allows.

A write to a peer that has gone back to sleep costs the kernel more than a move costs the game. Sent
back to back, writes find a busy peer (a proxy, or a process of many bots) still awake, and the
lines for one connection share a packet.
"""

import asyncio
import time
from collections import deque
from typing import Protocol

_SPECTATORS_SECONDS_A_TICK = 0.001


class Unsent(Protocol):
    def flush(self) -> None: ...


class Outbox:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[Unsent] = []
        self._spectators: deque[Unsent] = deque()

    def add(self, connection: Unsent) -> None:
        if not self._waiting:
            self._loop.call_soon(self.flush)
        self._waiting.append(connection)

    def add_spectator(self, connection: Unsent) -> None:
        if not self._spectators:
            self._loop.call_soon(self._flush_some_spectators)
        self._spectators.append(connection)

    def flush(self) -> None:
        connections, self._waiting = self._waiting, []
        for connection in connections:
            connection.flush()

    def _flush_some_spectators(self) -> None:
        """A thousand writes in one go would hold up every game."""
        enough = time.perf_counter() + _SPECTATORS_SECONDS_A_TICK
        while self._spectators and time.perf_counter() < enough:
            self._spectators.popleft().flush()
        if self._spectators:
            self._loop.call_soon(self._flush_some_spectators)

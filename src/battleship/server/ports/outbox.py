"""When output is sent: players' at the end of each tick, and spectators' as time allows.

A write to a peer that has gone back to sleep costs the kernel more than a move costs the game. Sent
back to back, writes find a busy peer (a proxy, or a process of many bots) still awake, and the
lines for one connection share a packet.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import Protocol

from battleship._tasks import Paced

logger = logging.getLogger(__name__)


class Unsent(Protocol):
    def flush(self) -> None: ...


class Outbox:
    def __init__(self, chores: Paced) -> None:
        self._loop = asyncio.get_running_loop()
        self.waiting: list[Unsent] = []
        """Whoever adds the first calls `flush_soon`."""
        self._jobs = deque[Callable[[], None]]()
        self._due = False
        self.spectators = Paced(0.001)
        self.chores = chores

    def before_sending(self, job: Callable[[], None]) -> None:
        self._jobs.append(job)
        self.flush_soon()

    def flush_soon(self) -> None:
        if not self._due:
            self._due = True
            self._loop.call_soon(self._flush_when_due)

    def flush(self) -> None:
        while self._jobs:
            try:
                self._jobs.popleft()()
            except Exception:
                logger.exception("fault in a connection")
        connections, self.waiting = self.waiting, []
        for connection in connections:
            connection.flush()

    def _flush_when_due(self) -> None:
        self._due = False
        self.flush()

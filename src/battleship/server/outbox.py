"""One tick's output, sent together.

A write to a peer that has gone back to sleep costs the kernel more than a move costs the game. Sent
back to back, writes find a busy peer (a proxy, or a process of many bots) still awake, and the
lines for one connection share a packet.
"""

import asyncio
from typing import Protocol


class Unsent(Protocol):
    def flush(self) -> None: ...


class Outbox:
    __slots__ = ("_loop", "_waiting")

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[Unsent] = []

    def add(self, link: Unsent) -> None:
        if not self._waiting:
            self._loop.call_soon(self.flush)
        self._waiting.append(link)

    def flush(self) -> None:
        links, self._waiting = self._waiting, []
        for link in links:
            link.flush()

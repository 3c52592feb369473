"""Every game shares one thread, so its time is charged to whoever asked for the work.

Work is done first and measured. A client that has had more than its share then waits, before its
next command, until the average is right again. Nothing is refused, and a shot never waits.
"""

import asyncio
import time
import types
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import contextmanager
from typing import Any

from battleship.server.limits import Bucket, Recent

SECONDS_A_COMMAND = 0.005
"""With the usual 20 commands a second, a connection's share is a tenth of the thread."""
SECONDS_A_MOVE = 0.0005
"""So much is free for each move, which covers an ordinary game however fast it is played."""
SECONDS_A_GUESS = 0.015
"""The price of a code that names no game."""
_CONNECTIONS_AN_ADDRESS = 3
_CONNECTION_BURST, _ADDRESS_BURST = 0.25, 1.0


class Share:
    """A connection's share, which is part of its address's, or else an address's own."""

    __slots__ = ("_line", "_seconds", "address")

    def __init__(self, fraction: float, burst: float, address: "Share | None" = None) -> None:
        self.address = address
        self._seconds = Bucket(fraction, burst)
        self._line: asyncio.Lock | None = None

    def charge(self, seconds: float) -> None:
        self._seconds.spend(seconds)
        if self.address:
            self.address.charge(seconds)

    @property
    def used_up(self) -> bool:
        others_wait = self._line is not None and self._line.locked()
        return (
            others_wait or self._seconds.debt() > 0 or bool(self.address and self.address.used_up)
        )

    async def wait(self) -> None:
        """Until more may be done. Those who wait go in the order in which they came."""
        self._line = self._line or asyncio.Lock()
        async with self._line:
            while seconds := self._seconds.debt():  # noqa: ASYNC110 - others may add to it
                await asyncio.sleep(seconds)
        if self.address:
            await self.address.wait()

    @contextmanager
    def measuring(self, free: float = 0) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            self.charge(max(time.thread_time() - began - free, 0))

    @types.coroutine
    def measure(self, work: Coroutine[Any, Any, None]) -> Generator[Any, Any, None]:
        """Await `work`, and charge its own steps: not what others do while it waits."""
        step: Callable[[Any], Any] = work.send
        value: Any = None
        while True:
            with self.measuring():
                try:
                    awaited = step(value)
                except StopIteration:
                    return
            try:
                step, value = work.send, (yield awaited)
            except BaseException as error:  # such as a cancellation, which is for `work` to see
                step, value = work.throw, error


class Shares:
    def __init__(self, commands_per_second: int) -> None:
        self._fraction = commands_per_second * SECONDS_A_COMMAND
        self._by_address = Recent(
            lambda: Share(self._fraction * _CONNECTIONS_AN_ADDRESS, _ADDRESS_BURST)
        )

    def of_address(self, origin: str) -> Share:
        """It outlives its connections, so reconnecting buys nothing."""
        return self._by_address[origin]

    def of_new_connection(self, origin: str) -> Share:
        return Share(self._fraction, _CONNECTION_BURST, self.of_address(origin))

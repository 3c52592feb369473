"""Every game shares one thread, so its time is charged to whoever asked for the work.

Work is done first and measured. A client that has had more than its share then waits, before its
next command, until the average is right again. Nothing is refused.
"""

import asyncio
import time
import types
from collections.abc import Callable, Coroutine, Generator
from functools import lru_cache
from typing import Any, TypeVar

from battleship.server.limits import BURST_SECONDS, KEYS_REMEMBERED, Bucket, Recent
from battleship.server.settings import Settings

SECONDS_A_MOVE = 0.0005
"""So much is free for each move, which covers an ordinary game however fast it is played."""
_SECONDS_A_COMMAND = 0.005  # so at the usual 20 a second, a connection has a tenth of the thread
_OVERHEAD_SECONDS = 0.00002  # of reading a command or waking its task, which are not measured
_CONNECTION_BURST, _ADDRESS_BURST = 0.25, 1.0
_CONNECTIONS_WORTH = 3  # the share of an address, however many it has open
_COMMANDS_AT_ONCE = 8  # for one address: they may all be let in before the first is charged
_SECONDS_A_TICK = 0.005
_SHORTEST_SLEEP = 0.002  # uvloop takes less for none, and would spin
_Result = TypeVar("_Result")


class Allowance(Bucket):
    """A bucket whose debts are waited off, in the order of arrival."""

    __slots__ = ("_queue", "_waiting")

    def __init__(self, per_second: float, capacity: float) -> None:
        super().__init__(per_second, capacity)
        self._queue, self._waiting = asyncio.Lock(), 0

    async def wait(self) -> None:
        if not (self._waiting or self.must_wait()):
            return
        self._waiting += 1
        try:
            async with self._queue:
                while self.must_wait():  # noqa: ASYNC110 - others may add to the debt meanwhile
                    await asyncio.sleep(max(self.debt(), _SHORTEST_SLEEP))
        finally:
            self._waiting -= 1

    def must_wait(self) -> bool:
        return self.debt() > 0


class TimeAllowance(Allowance):
    """Seconds of the thread, of which only a few milliseconds can be had in one tick.

    So what was saved up cannot all be spent in one go, and others still get their turn on a machine
    so busy that the server has less of a core than one address may use.
    """

    __slots__ = ("_this_tick",)

    def __init__(self, per_second: float, capacity: float) -> None:
        super().__init__(per_second, capacity)
        self._this_tick = 0.0

    def spend(self, tokens: float) -> None:
        super().spend(tokens)
        if not self._this_tick:
            asyncio.get_running_loop().call_soon(self._end_tick)
        self._this_tick += tokens

    def must_wait(self) -> bool:
        return self._this_tick > _SECONDS_A_TICK or self.debt() > 0

    def _end_tick(self) -> None:
        self._this_tick = 0.0


class AddressShare:
    """What all the connections from one address have between them. It outlives them."""

    __slots__ = ("commands", "seconds", "wrong_codes")

    def __init__(self, settings: Settings) -> None:
        rate = settings.commands_per_second
        self.seconds = TimeAllowance(rate * _SECONDS_A_COMMAND * _CONNECTIONS_WORTH, _ADDRESS_BURST)
        self.wrong_codes = Allowance(rate, rate * BURST_SECONDS)
        self.commands = asyncio.Semaphore(_COMMANDS_AT_ONCE)


class Share:
    """One connection's part of its address's share."""

    __slots__ = ("_seconds", "of_address")

    def __init__(self, of_address: AddressShare, fraction: float) -> None:
        self.of_address = of_address
        self._seconds = Bucket(fraction, _CONNECTION_BURST)

    @property
    def used_up(self) -> bool:
        return bool(self._seconds.debt() or self.of_address.seconds.debt())

    @property
    def must_wait(self) -> bool:
        """Whether work that can be put off has to `wait`."""
        return bool(self._seconds.debt()) or self.of_address.seconds.must_wait()

    def charge(self, seconds: float) -> None:
        self._seconds.spend(seconds)
        self.of_address.seconds.spend(seconds)

    async def wait(self) -> None:
        """Until more may be done. Urgent work calls this itself, to go ahead of `run_in_turn`."""
        if seconds := self._seconds.debt():
            await asyncio.sleep(seconds)
        await self.of_address.seconds.wait()

    async def run_in_turn(self, work: Coroutine[Any, Any, None], *, urgent: bool) -> None:
        """`run_charged`, once more may be done."""
        if urgent:
            await self.wait()
            return await self.run_charged(work)
        if seconds := self._seconds.debt():
            await asyncio.sleep(seconds)
        async with self.of_address.commands:
            await self.of_address.seconds.wait()
            return await self.run_charged(work)

    def call_charged(
        self, work: Callable[..., _Result], *arguments: object, free: float = -_OVERHEAD_SECONDS
    ) -> _Result:
        began = time.thread_time()
        try:
            return work(*arguments)
        finally:
            if (seconds := time.thread_time() - began - free) > 0:
                self.charge(seconds)

    @types.coroutine
    def run_charged(self, work: Coroutine[Any, Any, None]) -> Generator[Any, Any, None]:
        """Await `work`, and charge its own steps: not what others do while it waits."""
        step: Callable[[Any], Any] = work.send
        value: Any = None
        while True:
            try:
                awaited = self.call_charged(step, value)
            except StopIteration:
                return
            try:
                step, value = work.send, (yield awaited)
            except BaseException as error:  # such as a cancellation, which is for `work` to see
                step, value = work.throw, error


class Shares:
    def __init__(self, settings: Settings) -> None:
        self._fraction = settings.commands_per_second * _SECONDS_A_COMMAND
        self._by_address = Recent(lambda: AddressShare(settings))
        self.of_raw_bots = lru_cache(KEYS_REMEMBERED)(self.new)
        """They give no commands, so those of one address need only one between them."""

    def new(self, origin: str) -> Share:
        return Share(self._by_address[origin], self._fraction)

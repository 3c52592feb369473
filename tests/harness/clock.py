"""Game time that moves only when a test says so."""

import asyncio
from dataclasses import dataclass, field

from battleship.store.clock import Clock


@dataclass(order=True)
class _Timer:
    when: int
    callback: object = field(compare=False)

    def cancel(self):
        self.callback = None


class FakeClock(Clock):
    def __init__(self):
        self._now = 1_800_000_000_000
        self._timers = []
        super().__init__()

    def now(self):
        return self._now

    date = now

    def beat(self):
        """Heartbeats come in real time, so they must not make a jump look like a stopped server."""

    def set(self, now):
        """A database's time is ignored too."""

    def call_at(self, when, callback):
        self._timers.append(timer := _Timer(when, callback))
        return timer

    def jump(self, seconds):
        """Time passes with no server running."""
        self._now += round(seconds * 1000)

    async def advance(self, seconds):
        """Run each timer at its time, and let what it starts be stored before the next."""
        end = self._now + round(seconds * 1000)
        while True:
            for _ in range(20):
                await asyncio.sleep(0)
            self._timers = sorted(timer for timer in self._timers if timer.callback)
            if not self._timers or self._timers[0].when > end:
                break
            timer = self._timers.pop(0)
            self._now = max(self._now, timer.when)
            timer.callback()
        self._now = end

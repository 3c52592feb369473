"""The time that games run on. The store owns it, so that servers sharing one agree."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """Milliseconds since 1970, which do not jump when the machine's own clock is set."""

    def __init__(self) -> None:
        self._offset = 0
        self.set(time.time_ns() // 1_000_000)

    def now(self) -> int:
        return time.monotonic_ns() // 1_000_000 + self._offset

    def set(self, now: int) -> None:
        self._offset += now - self.now()

    def call_at(self, when: int, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(max(when - self.now(), 1) / 1000, callback)

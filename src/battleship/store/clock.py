"""The time that games run on, and the date that records get. Both are in milliseconds."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

from battleship.core.seats import Pauses

SILENT_AFTER = 2_500
"""A server with no heartbeat for this long cannot have been hearing its players."""


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def __init__(self) -> None:
        self._offset = self._date_offset = 0
        self.pauses = Pauses()
        self._last_beat: int | None = None
        self.set(self.date())

    def now(self) -> int:
        """Game time. It starts at the date, but does not jump when the machine's clock is set."""
        return time.monotonic_ns() // 1_000_000 + self._offset

    def date(self) -> int:
        """Since 1970. Unlike game time, it is right after the machine has slept."""
        return time.time_ns() // 1_000_000 + self._date_offset

    def set(self, now: int) -> None:
        """Take the time of a database that several servers share."""
        self._offset += now - self.now()
        self._date_offset += now - self.date()

    def call_at(self, when: int, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(max(when - self.now(), 1) / 1000, callback)

    def checked_pauses(self) -> Pauses:
        """A process that was stopped runs its timers before its next heartbeat, so its pause must
        be noticed here, before a deadline costs anything.
        """
        if self._last_beat is not None and (now := self.now()) - self._last_beat > SILENT_AFTER:
            self.note_pauses((self._last_beat, now))
        return self.pauses

    def note_pauses(self, *spans: tuple[int, int]) -> None:
        self.pauses = self.pauses.plus(*spans)

    def beat(self) -> None:
        """The server is running, and in touch with its database."""
        self.checked_pauses()
        self._last_beat = self.now()

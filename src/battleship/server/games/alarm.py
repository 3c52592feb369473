"""A table's one timer. A move does not touch it: it wakes early, and is set again."""

from collections.abc import Callable
from functools import partial

from battleship.core.seats import NEVER
from battleship.server.context import Context
from battleship.store.clock import Timer

LOOK_AGAIN = 250
"""Milliseconds, for what is due and cannot be done yet."""


class Alarm:
    __slots__ = ("_timer", "at")

    def __init__(self) -> None:
        self.at = NEVER
        self._timer: Timer | None = None

    def set(self, context: Context, due: int, wake: Callable[[], None]) -> None:
        """Unless it is set to go off sooner."""
        now = context.clock.now()
        if (at := due if due > now else now + LOOK_AGAIN) < self.at:
            self.cancel()
            self._timer, self.at = context.clock.call_at(at, partial(context.chores.add, wake)), at

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self.at = None, NEVER

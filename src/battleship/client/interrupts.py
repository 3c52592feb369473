"""An event loop that runs a step at a time, for a program that Ctrl-C first only asks to stop."""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine
from typing import Any, Self, TypeVar

_Result = TypeVar("_Result")


class InterruptibleRunner:
    """`can_wait` is asked at the first Ctrl-C. If it agrees, that only sets `stopping`.

    Any other Ctrl-C raises `KeyboardInterrupt`, and never in the middle of the loop's own work.
    So does SIGTERM, in a program that has given it Ctrl-C's handler.
    """

    def __init__(self, can_wait: Callable[[], bool]) -> None:
        self.stopping = False
        self._can_wait = can_wait
        self._runner = asyncio.Runner()
        self._step: asyncio.Task[Any] | None = None
        self._signals = [
            number
            for number in (signal.SIGINT, signal.SIGTERM)
            if threading.current_thread() is threading.main_thread()
            and signal.getsignal(number) is signal.default_int_handler
        ]

    def __enter__(self) -> Self:
        for number in self._signals:
            signal.signal(number, self._interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        for number in self._signals:
            signal.signal(number, signal.default_int_handler)
        self._runner.close()

    def run(self, step: Coroutine[Any, Any, _Result]) -> _Result:
        loop = self._runner.get_loop()
        self._step = task = loop.create_task(step)
        try:
            return loop.run_until_complete(task)
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
        finally:
            self._step = None

    def _interrupt(self, number: int, frame: object) -> None:
        first, self.stopping = not self.stopping, True
        if first and number == signal.SIGINT and self._can_wait():
            return
        if self._step is None or not self._step.cancel():
            raise KeyboardInterrupt
        self._step.get_loop().call_soon_threadsafe(lambda: None)  # it may be asleep

"""Lines from standard input, without blocking the event loop or holding up the exit."""

import asyncio
import os
import sys
import threading
from contextlib import suppress

from battleship.protocol.lines import LineReader

_LONGEST_LINE = 4096


class Keyboard:
    def __init__(self) -> None:
        self._lines = LineReader(_LONGEST_LINE)
        self._chunk: asyncio.Future[bytes] | None = None
        self._ended = False

    async def read(self) -> str | None:
        """None at the end of input. A line that cannot be read raises `Malformed`."""
        while not (self._lines.lines or self._ended):
            self._chunk = self._chunk or self._start_reading()
            data = await asyncio.shield(self._chunk)
            self._chunk, self._ended = None, not data
            self._lines.feed(data or b"\n" * bool(self._lines.unfinished))
        return self._lines.read() if self._lines.lines else None

    def _start_reading(self) -> asyncio.Future[bytes]:
        loop = asyncio.get_running_loop()
        chunk: asyncio.Future[bytes] = loop.create_future()

        def read() -> None:
            data = b""
            # Not `sys.stdin`: a thread waiting in its buffer makes Python abort on exit.
            with suppress(OSError, ValueError, AttributeError):
                data = os.read(sys.stdin.fileno(), _LONGEST_LINE)
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(chunk.set_result, data)

        threading.Thread(target=read, daemon=True).start()
        return chunk

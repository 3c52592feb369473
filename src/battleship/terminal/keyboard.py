"""Lines from standard input, without blocking the event loop or holding up the exit."""

import asyncio
import os
import sys
import threading
from contextlib import suppress

from battleship.protocol.lines import LineReader, check_line

_LONGEST_LINE = 4096


class Keyboard:
    def __init__(self) -> None:
        self._stream = LineReader(_LONGEST_LINE)
        self._lines: list[str] = []
        self._chunk: asyncio.Future[bytes] | None = None
        self._ended = False

    async def read(self) -> str | None:
        """None at the end of input. A line that cannot be read raises `Malformed`."""
        while not (self._lines or self._ended):
            self._chunk = self._chunk or self._start_reading()
            data = await asyncio.shield(self._chunk)
            self._chunk, self._ended = None, not data
            self._lines += self._stream.feed(data or b"\n" * bool(self._stream.unfinished))
        return check_line(self._lines.pop(0), _LONGEST_LINE) if self._lines else None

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

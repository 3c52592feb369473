"""Cutting a byte stream into the lines of the text protocol."""

from collections import deque

from battleship.core.errors import Malformed
from battleship.protocol.errors import LineTooLong


class LineReader:
    """Never keeps much more than `limit` bytes of an unfinished line."""

    __slots__ = ("_skipping", "limit", "lines", "unfinished")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.lines = deque[bytes]()
        """Whole ones, for `read`."""
        self.unfinished = b""
        self._skipping = False

    def feed(self, data: bytes) -> None:
        if self._skipping:
            _, found, data = data.partition(b"\n")
            self._skipping = not found
        self.lines += (self.unfinished + data).split(b"\n")
        self.unfinished = self.lines.pop()
        if len(self.unfinished) > self.limit + 1:  # which leaves room for a carriage return
            self.lines.append(self.unfinished[: self.limit + 2])
            self.unfinished, self._skipping = b"", True

    def read(self) -> str:
        """The next of `lines`. A bad one raises `Malformed`."""
        line = self.lines.popleft().removesuffix(b"\r")
        if len(line) > self.limit:
            raise LineTooLong(f"a line may have at most {self.limit} bytes")
        try:
            return line.decode().removeprefix("\ufeff")
        except UnicodeDecodeError:
            raise Malformed("that line is not UTF-8") from None

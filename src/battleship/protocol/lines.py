"""Cutting a byte stream into the lines of the text protocol."""

from battleship.core.errors import Malformed
from battleship.protocol.errors import LineTooLong


class LineReader:
    """Never keeps more than `limit` bytes of an unfinished line."""

    __slots__ = ("_skipping", "limit", "unread")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._skipping = False
        self.unread = bytearray()

    def feed(self, data: bytes) -> None:
        self.unread += data

    def next_line(self) -> str | None:
        """The next whole line, if one has arrived. A bad line raises `Malformed`, once."""
        buffer = self.unread
        while (end := buffer.find(b"\n")) >= 0:
            line = buffer[:end].removesuffix(b"\r")
            del buffer[: end + 1]
            if self._skipping:
                self._skipping = False
                continue
            if len(line) > self.limit:
                raise self._too_long()
            try:
                return line.decode().removeprefix("\ufeff")
            except UnicodeDecodeError:
                raise Malformed("that line is not UTF-8") from None
        if self._skipping:
            buffer.clear()
        elif len(buffer) > self.limit + len(b"\r"):
            buffer.clear()
            self._skipping = True
            raise self._too_long()
        return None

    def _too_long(self) -> LineTooLong:
        return LineTooLong(f"a line may have at most {self.limit} bytes")

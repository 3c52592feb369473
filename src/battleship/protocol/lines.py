"""Cutting a byte stream into the lines of the text protocol."""

from battleship.core.errors import Malformed
from battleship.protocol.errors import LineTooLong

KEEP_BAD_BYTES = "surrogateescape"
"""`check_line` joins a character that came in pieces, and refuses the line with bad ones."""


class LineReader:
    """Never keeps much more than `limit` characters of an unfinished line."""

    __slots__ = ("_skipping", "limit", "unfinished")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.unfinished = ""
        self._skipping = False

    def feed(self, data: bytes) -> list[str]:
        """The lines that are now whole, or too long already. They still need `check_line`."""
        if self._skipping:
            _, found, data = data.partition(b"\n")
            self._skipping = not found
        lines = (self.unfinished + data.decode("utf-8", KEEP_BAD_BYTES)).split("\n")
        rest = self.unfinished = lines.pop()
        if rest and len(rest) > self.limit + 1:  # which leaves room for a carriage return
            lines.append(rest[: self.limit + 2])
            self.unfinished, self._skipping = "", True
        return lines


def check_line(line: str, limit: int) -> str:
    """Without a carriage return or byte-order mark. Raises `Malformed`."""
    data = line.removesuffix("\r").encode("utf-8", KEEP_BAD_BYTES)
    if len(data) > limit:
        raise LineTooLong(f"a line may have at most {limit} bytes")
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise Malformed("that line is not UTF-8") from None

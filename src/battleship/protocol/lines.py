"""Cutting a byte stream into the lines of the text protocol."""

from battleship.core.errors import Malformed
from battleship.protocol.errors import LineTooLong

KEEP_BAD_BYTES = "surrogateescape"
"""So that `check_line` can refuse the one line that has them, when its turn comes."""


class LineReader:
    """Never keeps much more than `limit` bytes of an unfinished line."""

    __slots__ = ("_skipping", "limit", "unfinished")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.unfinished = b""
        self._skipping = False

    def feed(self, data: bytes) -> list[str]:
        """The lines that are now whole, or too long already. They still need `check_line`."""
        if self._skipping:
            _, found, data = data.partition(b"\n")
            self._skipping = not found
        whole, found, rest = (self.unfinished + data).rpartition(b"\n")
        lines = whole.decode("utf-8", KEEP_BAD_BYTES).split("\n") if found else []
        if rest and len(rest) > self.limit + 1:  # which leaves room for a carriage return
            lines.append(rest[: self.limit + 2].decode("utf-8", KEEP_BAD_BYTES))
            rest, self._skipping = b"", True
        self.unfinished = rest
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

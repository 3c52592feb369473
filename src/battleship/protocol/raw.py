"""The raw protocol: three requests, and replies that need no terminator.

Most bots send a reply in one piece with nothing after it, and must not be kept waiting. Some
write a line byte by byte, where `5` may yet become `57`. The two are told apart by habit: if a
line break followed the last reply, however late, the next reply runs to its line break.
"""

import re

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import Malformed, OffBoard
from battleship.core.rules import CLASSIC
from battleship.core.text import quote, whole_number

BOARD_REQUEST = b"Board request\n"
GAME_OVER = b"GameOver\n"
SILENCE = 0.5
"""Seconds without a byte that end a reply that has begun."""
MAX_REFUSALS = 1000

_BOARD_LENGTH = len(CLASSIC.cells)
_LONGEST_REPLY = 1024
_BREAK = re.compile(rb"[\r\n]")
_MISSILES = {str(index).encode(): cell for index, cell in enumerate(CLASSIC.cells)}


def battle_board(marks: bytearray) -> bytes:
    return b"".join((marks, b"\n"))


class ReplyReader:
    """Finds where each reply ends. Bytes that answer no request are dropped."""

    __slots__ = ("_answered", "_by_lines", "begun", "request")

    def __init__(self) -> None:
        self.request: bytes | None = None
        """The request that awaits its reply. Set it on sending one."""
        self.begun = b""
        self._answered = False
        self._by_lines = False

    def feed(self, data: bytes) -> bytes | None:
        """The reply, if these bytes complete one."""
        if self.request is None:
            self._by_lines |= self._answered and _BREAK.search(data) is not None
            return None
        if self.begun:
            data = self.begun + data
        elif not data.isdigit():
            reply = data.lstrip()
            late_break = _BREAK.search(data, 0, len(data) - len(reply))
            self._by_lines |= self._answered and late_break is not None
            if not (data := reply):
                return None
        if found := _BREAK.search(data):
            return self._finish(data[: found.start()], by_line=True)
        enough = _BOARD_LENGTH if self.request is BOARD_REQUEST else 1
        if len(data) >= (_LONGEST_REPLY if self._by_lines else enough):
            return self._finish(data, by_line=False)
        self.begun = data
        return None

    def fall_silent(self) -> bytes | None:
        """The reply that had begun, now that `SILENCE` has passed."""
        return self._finish(self.begun, by_line=False) if self.begun else None

    def _finish(self, reply: bytes, *, by_line: bool) -> bytes:
        self.request, self.begun = None, b""
        self._answered, self._by_lines = True, by_line
        return reply.rstrip()


def parse_board(reply: bytes) -> Board:
    text = reply.decode(errors="replace")
    if ":" in text:
        raise Malformed(f"a board is a string of {_BOARD_LENGTH} digits, not a list of positions")
    return Board.parse(text, CLASSIC)


def parse_missile(reply: bytes) -> Cell:
    if (cell := _MISSILES.get(reply)) is not None:
        return cell
    text = reply.decode(errors="replace")
    index = whole_number(text)
    if index is None:
        raise Malformed(f"{quote(text)} is not an index: send a number from 0 to 99")
    if index >= _BOARD_LENGTH:
        raise OffBoard(f"index {index} is off the board, which runs from 0 to 99")
    return CLASSIC.cells[index]

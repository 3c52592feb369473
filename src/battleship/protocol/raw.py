"""The raw protocol: three requests, and replies that need no terminator.

Most bots send a reply in one piece with nothing after it, and must not be kept waiting. Some
write a line byte by byte, where `5` may yet become `57`. The two are told apart by habit: if a
line break followed the last reply, however late, the next reply runs to its line break.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import BadRules, Malformed, OffBoard
from battleship.core.log import Fired, Laid
from battleship.core.rules import CLASSIC, Rules, all_cells
from battleship.core.text import quote
from battleship.core.view import View

BOARD_REQUEST = b"Board request\n"
GAME_OVER = b"GameOver\n"
WANTS_ENDING = b" ending"
"""After a fleet, this asks for an `Ending` in place of the bare `GAME_OVER`."""
SILENCE = 0.5
"""Seconds without a byte that end a reply that has begun."""
MAX_REFUSALS = 1000
USUAL_CLOCK = 10
"""Seconds a turn."""

_LONGEST_REPLY, _LONGEST_INDEX = 1024, 18
_BREAK = re.compile(rb"[\r\n]")


class Ending(NamedTuple):
    """A whole game as one of its bots is told it. That bot is player 0, and its opponent 1."""

    winner: int | None
    opponent: str
    fleets: tuple[str | None, str | None]
    shots: Sequence[tuple[int, int]]
    """Who fired, and at which index."""

    def line(self) -> bytes:
        shots = ",".join(f"{player}:{index}" for player, index in self.shots) or None
        fields = "GameOver", self.winner, self.opponent, *self.fleets, shots
        return f"{' '.join('-' if field is None else str(field) for field in fields)}\n".encode()

    @classmethod
    def parse(cls, line: bytes) -> "Ending":
        _, winner, opponent, own, other, shots = (
            None if word == "-" else word for word in line.decode().split()
        )
        pairs = (shot.split(":") for shot in shots.split(",")) if shots else ()
        fired = [(int(player), int(index)) for player, index in pairs]
        return cls(None if winner is None else int(winner), opponent or "", (own, other), fired)


class RawConnection:
    """The whole state of the asking side of one conversation. It does no I/O and keeps no time.

    `ask` returns a request to send. `receive` returns its reply, once that is whole; if part of it
    has `begun` and `SILENCE` passes, call `fall_silent`. Then play its `move`, or `refuse` it.
    Bytes that answer no request are dropped.
    """

    __slots__ = (
        "_answered",
        "_by_lines",
        "_refusals",
        "_size",
        "begun",
        "listening",
        "request",
        "rules",
    )

    def __init__(self, rules: Rules = CLASSIC) -> None:
        self.rules, self._size = rules, (rules.rows, rules.cols)
        self.request = b""
        """From `ask` until the game has moved on."""
        self.listening = False
        self.begun = b""
        self._answered = self._by_lines = False
        self._refusals = 0

    def ask(self, view: View, seat: int) -> bytes:
        """What the game now wants of `seat`. Empty if that is nothing, or has been asked."""
        if turn := view.turn:
            request = b"".join((view.sides[1 - seat].marks, b"\n")) if turn.seat == seat else b""
        else:
            request = b"" if view.outcome or view.sides[seat].placed else BOARD_REQUEST
        if request == self.request:
            return b""
        self.request = request
        self.listening = request != b""
        self._refusals = 0
        return request

    def move(self, reply: bytes, seat: int) -> Laid | Fired:
        """What a reply means. Raises `Malformed` or `Illegal`."""
        if self.request is BOARD_REQUEST:
            return Laid(seat, parse_board(reply.removesuffix(WANTS_ENDING), self.rules))
        return _shot(reply, seat, self._size)

    def withdraw(self) -> None:
        """Take no reply to the request. If the game still wants it, `ask` makes it again."""
        self.request, self.listening, self.begun = b"", False, b""

    def refuse(self) -> bytes:
        """The request, to be sent again. Empty if that was one refusal too many."""
        self._refusals += 1
        self.listening = self._refusals < MAX_REFUSALS
        return self.request if self.listening else b""

    def receive(self, data: bytes) -> bytes | None:
        """The reply, if these bytes complete one."""
        if not self.listening:
            self._by_lines |= self._answered and _BREAK.search(data) is not None
            return None
        if not self.begun and data[:1].isspace():
            blank = len(data) - len(data.lstrip())
            self._by_lines |= self._answered and _BREAK.search(data, 0, blank) is not None
            data = data[blank:]
        reply, line_break, _ = (self.begun + data).replace(b"\r", b"\n").partition(b"\n")
        if line_break or len(reply) >= self._enough():
            return self._finish(reply, line_break != b"")
        self.begun = reply
        return None

    def fall_silent(self) -> bytes | None:
        """The reply that had begun, now that `SILENCE` has passed."""
        return self._finish(self.begun, False) if self.begun else None

    def _enough(self) -> int:
        """How many bytes make a reply that has no line break."""
        if self._by_lines:
            return _LONGEST_REPLY
        return len(self.rules.cells) if self.request is BOARD_REQUEST else 1

    def _finish(self, reply: bytes, by_line: bool) -> bytes:
        self.listening, self.begun = False, b""
        self._answered, self._by_lines = True, by_line
        return reply.rstrip()


def check_rules(rules: Rules) -> None:
    """Raise `BadRules` unless the protocol can carry a game under these rules."""
    if rules.players != 2:
        raise BadRules("a raw bot plays games of two players only")
    if rules.shots not in (1, "chain"):
        raise BadRules("a raw bot fires one shot at a time: use shots=1 or shots=chain")


def parse_board(reply: bytes, rules: Rules = CLASSIC) -> Board:
    text = reply.decode(errors="replace")
    if ":" in text:
        raise Malformed(
            f"a board is a string of {len(rules.cells)} digits, not a list of positions"
        )
    return Board.parse(text, rules)


@lru_cache(maxsize=2048)
def _shot(reply: bytes, seat: int, size: tuple[int, int]) -> Fired:
    return Fired(seat, None, (parse_missile(reply, all_cells(*size)),))


def parse_missile(reply: bytes, cells: Sequence[Cell] = CLASSIC.cells) -> Cell:
    if not reply.isdigit() or len(reply) > _LONGEST_INDEX:
        text = quote(reply.decode(errors="replace"))
        raise Malformed(f"{text} is not an index: send a number from 0 to {len(cells) - 1}")
    try:
        return cells[index := int(reply)]
    except IndexError:
        last = len(cells) - 1
        raise OffBoard(f"index {index} is off the board, which runs from 0 to {last}") from None

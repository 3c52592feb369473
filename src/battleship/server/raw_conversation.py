"""Requests and replies with one raw bot. The server and the arena both talk through this."""

import asyncio
from typing import Protocol

from battleship.protocol.raw import MAX_REFUSALS, SILENCE, ReplyReader


class Wire(Protocol):
    def write(self, data: bytes) -> None: ...


class Asker(Protocol):
    def replied(self, reply: bytes) -> None: ...


class RawConversation:
    __slots__ = ("_asker", "_reader", "_refusals", "_silence", "_wire", "request")

    def __init__(self, wire: Wire, asker: Asker) -> None:
        self._wire = wire
        self._asker: Asker | None = asker
        self._reader = ReplyReader()
        self._silence: asyncio.TimerHandle | None = None
        self._refusals = 0
        self.request = b""
        """The last one sent, for as long as it may have to be sent again."""

    def ask(self, request: bytes) -> None:
        self._refusals = 0
        self.request = self._reader.request = request
        self._wire.write(request)

    def ask_again(self) -> bool:
        """Refuse the last reply. False, and nothing is sent, if that is one refusal too many."""
        self._refusals += 1
        if self._refusals >= MAX_REFUSALS:
            return False
        self._reader.request = self.request
        self._wire.write(self.request)
        return True

    def receive(self, data: bytes) -> bool:
        """Whether more of a reply is to come."""
        if self._silence:
            self._stop_waiting()
        reply = self._reader.feed(data)
        if reply is not None and self._asker:
            self._asker.replied(reply)
        elif self._reader.begun:
            self._silence = asyncio.get_running_loop().call_later(SILENCE, self._fall_silent)
        return reply is None and self._reader.request is not None

    def close(self) -> None:
        self._reader.request = self._asker = None
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self._silence:
            self._silence.cancel()
            self._silence = None

    def _fall_silent(self) -> None:
        self._silence = None
        if (reply := self._reader.fall_silent()) is not None and self._asker:
            self._asker.replied(reply)

"""Requests and replies with one raw bot. The server and the arena both talk through this."""

import asyncio
from collections.abc import Callable

from battleship.protocol.raw import MAX_REFUSALS, SILENCE, ReplyReader


class RawConversation:
    __slots__ = ("_reader", "_refusals", "_replied", "_send", "_silence", "request")

    def __init__(self, send: Callable[[bytes], None], replied: Callable[[bytes], None]) -> None:
        self._send = send
        self._replied = replied
        self._reader = ReplyReader()
        self._silence: asyncio.TimerHandle | None = None
        self._refusals = 0
        self.request = b""
        """The last one sent."""

    def ask(self, request: bytes) -> None:
        self._refusals = 0
        self.request = self._reader.request = request
        self._send(request)

    def ask_again(self) -> bool:
        """Refuse the last reply. False, and nothing is sent, if that is one refusal too many."""
        self._refusals += 1
        if self._refusals >= MAX_REFUSALS:
            return False
        self._reader.request = self.request
        self._send(self.request)
        return True

    def receive(self, data: bytes) -> bool:
        """Whether more of a reply is to come."""
        if self._silence:
            self._stop_waiting()
        reply = self._reader.feed(data)
        if reply is not None:
            self._replied(reply)
        elif self._reader.begun:
            self._silence = asyncio.get_running_loop().call_later(SILENCE, self._fall_silent)
        return reply is None and self._reader.request is not None

    def close(self) -> None:
        self._reader.request = None
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self._silence:
            self._silence.cancel()
            self._silence = None

    def _fall_silent(self) -> None:
        self._silence = None
        if (reply := self._reader.fall_silent()) is not None:
            self._replied(reply)

"""A bot on the raw protocol, for one game, and an account of whatever it gets wrong."""

import asyncio
import time
from dataclasses import replace
from itertools import count

from battleship.arena.hosts import GRACE, Host
from battleship.arena.links import Link
from battleship.arena.players import Seat
from battleship.arena.records import Fault, Fixture, Forfeit, Kind
from battleship.core.errors import AlreadyShot, BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Fired, Laid
from battleship.core.text import counted
from battleship.protocol.raw import GAME_OVER, MAX_REFUSALS


def _text(data: bytes) -> str:
    return data.decode(errors="replace").removesuffix("\n")


class RawPlayer:
    _link: Link

    def __init__(self, seat: Seat, host: Host, fixture: Fixture) -> None:
        self._seat, self._host = seat, host
        self._repeat, self._see_off = fixture.repeat, fixture.see_off
        self._connected = False
        self._request = b""
        self._refused: tuple[bytes, str] | None = None
        """The last reply to this request, and what was wrong with it."""
        self._first_refusal: Fault | None = None
        self._refusals = 0

    async def place(self) -> None:
        for calls in count(1):
            self._link = await self._host.connection(self._seat.clock())
            self._connected = True
            if await self._obtain():
                return
            if self._link.has_spoken or not await self._host.calls_again(calls):
                raise await self._gone()

    async def fire(self) -> None:
        with self._seat.timing_a_shot():
            if not await self._obtain():
                raise await self._gone()

    async def leave(self) -> None:
        faults = self._seat.showing.faults
        lost_by = faults[0].kind if faults else None
        if self._first_refusal and not lost_by:
            what = f"was refused {counted(self._refusals, 'time')} and asked again, first here"
            faults.append(replace(self._first_refusal, what=what))
        if self._connected and (unasked := self._link.unasked) and not lost_by:
            what = "sent something that answered no request, which was dropped"
            faults.append(Fault(Kind.UNASKED, what, answered=_text(unasked)))
        if lost_by:
            await self._host.dismiss(stuck=lost_by is Kind.HANG)
        for fault in faults:
            fault.stderr = self._host.stderr
        if self._connected:
            self._link.unasked = b""
            self._link.say_game_over()
            if self._see_off and not lost_by:
                await self._watch_it_go()

    async def _watch_it_go(self) -> None:
        fault = await self._host.see_off(self._link)
        if fault:
            await self._host.dismiss(stuck=fault.kind is Kind.HANG)
        elif self._link.unasked:
            fault = Fault(Kind.UNASKED, "answered GameOver, which is not a request")
        if fault:
            fault.sent, fault.answered = _text(GAME_OVER), _text(self._link.unasked) or None
            fault.stderr = self._host.stderr
            self._seat.showing.faults.append(fault)

    async def _obtain(self) -> bool:
        """Ask until a reply is accepted. False if the bot hangs up."""
        link, clock, began = self._link, self._seat.clock(), time.perf_counter()
        self._request, self._refused = link.raw.ask(self._seat.game.public, self._seat.number), None
        link.write(self._request)
        try:
            async with asyncio.timeout(clock):
                while (reply := await link.reply()) is not None:
                    if self._accept(reply):
                        link.raw.accept()
                        return True
                    if again := link.raw.refuse():
                        link.write(again)
                    else:
                        what = f"was refused {MAX_REFUSALS:,} times in a row"
                        raise Forfeit(Reason.REFUSALS, self._in_context(Fault(Kind.REFUSALS, what)))
        except TimeoutError:
            fault = await self._why_late(f"timed out: it had {clock:g} s", began)
            raise Forfeit(Reason.TIMEOUT, self._in_context(fault)) from None
        return False

    def _accept(self, reply: bytes) -> bool:
        seat = self._seat
        try:
            move = self._link.raw.move(reply, seat.number)
            if self._is_to_be_repeated(move):
                self._repeat = None
                self._refused = reply, "nothing was wrong: the check repeats this request"
                return False
            seat.submit(move)
        except BattleshipError as error:
            # A raw bot knows cells by their index.
            index = f"index {_text(reply)} is a repeat: " if isinstance(error, AlreadyShot) else ""
            self._refused = reply, f"{index}{error}"
            self._refusals += 1
            self._first_refusal = self._first_refusal or self._in_context(Fault(Kind.REFUSED, ""))
            return False
        return True

    def _is_to_be_repeated(self, move: Laid | Fired) -> bool:
        if isinstance(move, Laid):
            return self._repeat == "board"
        if self._repeat != "shot":
            return False
        # Only a miss: a bot that never tries a refused cell again can then still win.
        game, other = self._seat.game, 1 - move.seat
        game.public.check_fire(move.seat, move.cells)
        board = game.view(other).sides[other].board
        assert board is not None
        return not any(move.cells[0] in ship.cells for ship in board.ships)

    async def _why_late(self, timed_out: str, began: float) -> Fault:
        """The game is lost either way, but slow and stuck need different cures."""
        try:
            async with asyncio.timeout(GRACE):
                reply = await self._link.reply()
        except TimeoutError:
            return Fault(Kind.HANG, f"{timed_out}, and was still silent {GRACE:g} s after that")
        if self._refused:
            return Fault(Kind.TIMEOUT, f"{timed_out}, and every reply in that time was refused")
        if reply is None:
            return Fault(Kind.TIMEOUT, f"{timed_out}, and hung up later without an answer")
        seconds = time.perf_counter() - began
        return Fault(Kind.TIMEOUT, f"{timed_out}, and took {seconds:.2f} s", answered=_text(reply))

    async def _gone(self) -> Forfeit:
        return Forfeit(Reason.LEFT, self._in_context(await self._host.why_gone()))

    def _in_context(self, fault: Fault) -> Fault:
        fault.sent = _text(self._request)
        if self._refused:
            fault.answered, fault.refusal = _text(self._refused[0]), self._refused[1]
        return fault

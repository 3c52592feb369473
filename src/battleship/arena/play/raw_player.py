"""A bot on the raw protocol, for one game, and an account of whatever it gets wrong."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from battleship.arena.bots.connections import BotConnection
from battleship.arena.bots.faults import Fault, FaultKind, Forfeit
from battleship.arena.bots.runners import Runner
from battleship.arena.play.players import Seat
from battleship.arena.play.records import Pairing
from battleship.core.errors import AlreadyShot, BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Fired, Laid
from battleship.core.text import counted
from battleship.protocol.raw import GAME_OVER, MAX_REFUSALS


def _text(data: bytes) -> str:
    return data.decode(errors="replace").removesuffix("\n")


class RawPlayer:
    def __init__(self, seat: Seat, runner: Runner, pairing: Pairing) -> None:
        self._seat, self._runner = seat, runner
        self._repeat, self._checks_exit = pairing.repeat, pairing.check_exit
        self._connection: BotConnection | None = None
        self._refused: tuple[bytes, str] | None = None
        """The last reply to this request, and what was wrong with it."""
        self._first_refusal: Fault | None = None
        self._refusals = 0

    async def place(self) -> None:
        for attempts in count(1):
            connection = self._connection = await self._runner.connection(self._seat.clock())
            if await self._ask(connection):
                return
            if connection.has_sent or not await self._runner.reconnects(attempts):
                raise self._forfeit(Reason.LEFT, await self._runner.explain_disconnect())

    async def fire(self) -> None:
        assert self._connection is not None
        with self._seat.timing_a_shot():
            if not await self._ask(self._connection):
                raise self._forfeit(Reason.LEFT, await self._runner.explain_disconnect())

    async def leave(self) -> None:
        connection, faults = self._connection, self._seat.result.faults
        forfeited = bool(faults)
        if forfeited:
            await self._runner.stop(stuck=faults[0].kind is FaultKind.HANG)
        else:
            faults += self._minor_faults()
        for fault in faults:
            fault.stderr = self._runner.stderr
        if connection:
            connection.say_game_over()
            if self._checks_exit and not forfeited:
                await self._check_exit(connection)

    def _minor_faults(self) -> Iterator[Fault]:
        if self._first_refusal:
            what = f"was refused {counted(self._refusals, 'time')} and asked again, first here"
            yield replace(self._first_refusal, what=what)
        if self._connection and (unasked := self._connection.unasked):
            what = "sent something that answered no request, which was dropped"
            yield Fault(FaultKind.UNASKED, what, answered=_text(unasked))

    async def _check_exit(self, connection: BotConnection) -> None:
        fault = await self._runner.check_exit(connection)
        if fault:
            await self._runner.stop(stuck=fault.kind is FaultKind.HANG)
        elif connection.unasked:
            fault = Fault(FaultKind.UNASKED, "answered GameOver, which is not a request")
        if fault:
            fault.sent, fault.answered = _text(GAME_OVER), _text(connection.unasked) or None
            fault.stderr = self._runner.stderr
            self._seat.result.faults.append(fault)

    async def _ask(self, connection: BotConnection) -> bool:
        """Ask until a reply is accepted. False if the bot hangs up."""
        clock, began = self._seat.clock(), time.perf_counter()
        self._refused = None
        connection.ask(self._seat.game.public, self._seat.number)
        try:
            async with asyncio.timeout(clock):
                while (reply := await connection.reply()) is not None:
                    if self._submit(connection, reply):
                        return True
                    if not connection.refuse():
                        what = f"was refused {MAX_REFUSALS:,} times in a row"
                        raise self._forfeit(Reason.REFUSALS, Fault(FaultKind.REFUSALS, what))
        except TimeoutError:
            fault = await self._explain_timeout(connection, f"timed out: it had {clock:g} s", began)
            raise self._forfeit(Reason.TIMEOUT, fault) from None
        return False

    def _submit(self, connection: BotConnection, reply: bytes) -> bool:
        """False if the reply is to be refused."""
        try:
            move = connection.parse(reply, self._seat.number)
            if self._is_to_be_repeated(move):
                self._repeat = None
                self._refused = reply, "nothing was wrong: the check repeats this request"
                return False
            self._seat.submit(move)
        except BattleshipError as error:
            # A raw bot knows cells by their index.
            index = f"index {_text(reply)} is a repeat: " if isinstance(error, AlreadyShot) else ""
            self._refused = reply, f"{index}{error}"
            self._refusals += 1
            if not self._first_refusal:
                self._first_refusal = self._in_context(Fault(FaultKind.REFUSED, ""))
            return False
        return True

    def _is_to_be_repeated(self, move: Laid | Fired) -> bool:
        if isinstance(move, Laid):
            return self._repeat == "board"
        if self._repeat != "shot":
            return False
        # Only a miss: a bot that never tries a refused cell again can then still win.
        self._seat.game.public.check_fire(move.seat, move.cells)
        return not any(move.cells[0] in ship.cells for ship in self._seat.enemy_board().ships)

    async def _explain_timeout(self, connection: BotConnection, what: str, began: float) -> Fault:
        """The game is lost either way, but slow and stuck need different cures."""
        grace = self._runner.waits.grace
        try:
            reply = await asyncio.wait_for(connection.reply(), grace)
        except TimeoutError:
            return Fault(FaultKind.HANG, f"{what}, and was still silent {grace:g} s after that")
        if self._refused:
            return Fault(FaultKind.TIMEOUT, f"{what}, and every reply in that time was refused")
        if reply is None:
            return Fault(FaultKind.TIMEOUT, f"{what}, and hung up later without an answer")
        seconds = time.perf_counter() - began
        return Fault(FaultKind.TIMEOUT, f"{what}, and took {seconds:.2f} s", answered=_text(reply))

    def _forfeit(self, reason: Reason, fault: Fault) -> Forfeit:
        return Forfeit(reason, self._in_context(fault))

    def _in_context(self, fault: Fault) -> Fault:
        assert self._connection is not None
        fault.sent = _text(self._connection.request)
        if self._refused:
            fault.answered, fault.refusal = _text(self._refused[0]), self._refused[1]
        return fault

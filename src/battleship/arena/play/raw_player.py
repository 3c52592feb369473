"""A bot on the raw protocol, for one game, and an account of whatever it gets wrong."""

import asyncio
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from battleship.arena.bots.connection import Connection, as_text
from battleship.arena.bots.faults import Fault, FaultKind, Forfeit, Mistake
from battleship.arena.bots.runners import Runner
from battleship.arena.play.players import Seat
from battleship.arena.play.records import Pairing
from battleship.core.errors import AlreadyShot, BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Fired, Laid
from battleship.core.text import counted
from battleship.protocol.raw import BOARD_REQUEST, GAME_OVER, MAX_REFUSALS


class RawPlayer:
    def __init__(self, seat: Seat, runner: Runner, pairing: Pairing, budget: float | None) -> None:
        """`budget` is the seconds for all its answers."""
        self._budget, self._spent = budget or math.inf, 0.0
        self._seat, self._runner = seat, runner
        self._repeat, self._checks_exit = pairing.repeat, pairing.check_exit
        self._connection: Connection | None = None
        self._refused: tuple[bytes, str, Mistake | None] | None = None
        """The last reply to this request, and what was wrong with it."""
        self._first_refusal: Fault | None = None
        self._refusals = 0
        self._answered = False

    async def place(self) -> None:
        for attempts in count(1):
            connection = self._connection = await self._runner.connection(self._seat.clock())
            clock = self._seat.clock()
            if await self._ask(connection, clock and max(clock, connection.start_up)):
                return
            if connection.has_sent or not await self._runner.comes_back(attempts):
                raise self._forfeit(Reason.LEFT, await self._runner.explain_disconnect())

    async def fire(self) -> None:
        assert self._connection is not None
        with self._seat.timing_a_shot():
            if not await self._ask(self._connection, self._seat.clock()):
                raise self._forfeit(Reason.LEFT, await self._runner.explain_disconnect())

    async def leave(self) -> None:
        connection, result = self._connection, self._seat.result
        stray = self._runner.stray_output()
        if forfeit := result.forfeit:
            result.answered = self._answered
            await self._runner.stop(stuck=forfeit.kind is FaultKind.HANG)
            if stray and forfeit.mistake:  # what was refused may have been a debug line
                result.faults.append(stray)
        else:
            result.faults += [stray] if stray else self._minor_faults()
        for fault in result.faults:
            fault.stderr = self._runner.output.stderr
        if connection:
            connection.say_game_over()
            if self._checks_exit and not forfeit:
                await self._check_exit(connection)
        result.output = self._runner.output.take()

    def _minor_faults(self) -> Iterator[Fault]:
        if self._first_refusal:
            what = f"was refused {counted(self._refusals, 'time')} and asked again, first here"
            yield replace(self._first_refusal, what=what)
        if self._connection and (unasked := self._connection.unasked):
            what = "sent something that answered no request, which was dropped"
            yield Fault(FaultKind.UNASKED, what, answered=as_text(unasked))

    async def _check_exit(self, connection: Connection) -> None:
        fault = await self._runner.check_exit()
        if fault:
            await self._runner.stop(stuck=fault.kind is FaultKind.HANG)
        elif connection.unasked:
            fault = Fault(FaultKind.UNASKED, "answered GameOver, which is not a request")
        if fault:
            fault.sent, fault.answered = as_text(GAME_OVER), as_text(connection.unasked) or None
            fault.stderr = self._runner.output.stderr
            self._seat.result.faults.append(fault)

    async def _ask(self, connection: Connection, clock: float | None) -> bool:
        """Ask until a reply is accepted. False if the bot hangs up."""
        began = time.perf_counter()
        self._refused = None
        connection.ask(self._seat.game.public, self._seat.number)
        left = self._budget - self._spent
        try:
            async with asyncio.timeout(min(clock, left) if clock else None):
                while (reply := await connection.reply()) is not None:
                    self._answered = True
                    if self._submit(connection, reply):
                        self._spent += time.perf_counter() - began
                        return True
                    if not connection.refuse():
                        what = f"was refused {MAX_REFUSALS:,} times in a row"
                        raise self._forfeit(Reason.REFUSALS, Fault(FaultKind.REFUSALS, what))
        except TimeoutError:
            what = f"timed out: it had {clock:g} s"
            if clock and left < clock:
                shots = counted(len(self._seat.result.shots), "shot")
                what = f"timed out: it used up its {self._budget:g} s for a whole game in {shots}"
            if clock and left < clock and self._seat.result.shots:  # it is slow, and not stuck
                fault = Fault(FaultKind.TIMEOUT, what)
            else:
                fault = await self._explain_timeout(connection, what, began)
            raise self._forfeit(Reason.TIMEOUT, fault) from None
        return False

    def _submit(self, connection: Connection, reply: bytes) -> bool:
        """False if the reply is to be refused."""
        try:
            move = connection.parse(reply, self._seat.number)
            if self._is_to_be_repeated(move):
                self._repeat = None
                self._refused = reply, "nothing was wrong: the check repeats this request", None
                return False
            self._seat.submit(move)
        except BattleshipError as error:
            if isinstance(error, AlreadyShot):  # a raw bot knows cells by their index
                self._refused = (
                    reply,
                    f"index {as_text(reply)} is a repeat: {error}",
                    Mistake.REPEAT,
                )
            else:
                mistake = Mistake.FLEET if connection.request == BOARD_REQUEST else Mistake.INDEX
                self._refused = reply, str(error), mistake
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

    async def _explain_timeout(self, connection: Connection, what: str, began: float) -> Fault:
        """The game is lost either way, but slow and stuck need different cures."""
        grace = self._runner.waits.grace
        try:
            reply = await asyncio.wait_for(connection.reply(), grace)
        except TimeoutError:
            hang = Fault(FaultKind.HANG, f"{what}, and was still silent {grace:g} s after that")
            return await self._runner.explain_silence() or hang
        if self._refused:
            return Fault(FaultKind.TIMEOUT, f"{what}, and every reply in that time was refused")
        if reply is None:
            return Fault(FaultKind.TIMEOUT, f"{what}, and hung up later without an answer")
        self._answered = True
        seconds = time.perf_counter() - began
        return Fault(
            FaultKind.TIMEOUT, f"{what}, and took {seconds:.2f} s", answered=as_text(reply)
        )

    def _forfeit(self, reason: Reason, fault: Fault) -> Forfeit:
        return Forfeit(reason, self._in_context(fault))

    def _in_context(self, fault: Fault) -> Fault:
        assert self._connection is not None
        fault.sent = as_text(self._connection.request)
        if self._refused:
            reply, fault.refusal, fault.mistake = self._refused
            fault.answered = as_text(reply)
        return fault

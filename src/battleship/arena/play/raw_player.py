"""A bot on the raw protocol, for one game, and an account of whatever it gets wrong."""

import asyncio
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Literal

from battleship.arena.bots.connection import Connection, as_text
from battleship.arena.bots.faults import Fault, FaultKind, Forfeit, Mistake
from battleship.arena.bots.runners import Runner
from battleship.arena.play.players import Seat
from battleship.core.errors import AlreadyShot, BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Fired, Laid
from battleship.core.text import counted
from battleship.protocol.raw import BOARD_REQUEST, GAME_OVER, MAX_REFUSALS, WANTS_ENDING


class RawPlayer:
    def __init__(
        self,
        seat: Seat,
        runner: Runner,
        budget: float | None = None,
        repeat: Literal["board", "shot"] | None = None,
        *,
        check_exit: bool = False,
    ) -> None:
        """`budget` is the seconds for all its answers. The rest is as in a `Pairing`."""
        self.table: dict[int, RawPlayer] = {}
        """By seat, the players to whom it passes the turn by itself."""
        self._budget = self._left = budget or math.inf
        self._seat, self._runner = seat, runner
        self._repeat, self._checks_exit = repeat, check_exit
        self._connection: Connection | None = None
        self._refused: tuple[bytes, str, Mistake | None] | None = None
        """The last reply to this request, and what was wrong with it."""
        self._first_refusal: Fault | None = None
        self._refusals = 0
        self._answered = self._wants_ending = False
        self._loop = asyncio.get_running_loop()
        self._turns: _Turns | None = None
        """While a reply is awaited."""
        self._clock: float | None = None
        self._began, self._deadline, self._alarm_at = 0.0, math.inf, math.inf
        self._alarm: asyncio.TimerHandle | None = None

    async def place(self) -> None:
        for attempts in count(1):
            connection = self._connection = await self._runner.connection(self._seat.clock())
            clock, connection.on_reply = self._seat.clock(), self._hear
            if not (failure := await self._take_turns(clock and max(clock, connection.start_up))):
                return
            silent = failure[1] is Reason.LEFT and not connection.has_sent
            if not (silent and await self._runner.comes_back(attempts)):
                raise await self._explain(failure[1])

    async def fire(self) -> None:
        if failure := await self._take_turns(self._shot_clock):
            player, reason = failure
            raise await player._explain(reason)

    @cached_property
    def _shot_clock(self) -> float | None:
        return self._seat.clock()

    async def leave(self) -> None:
        connection, result = self._connection, self._seat.result
        if self._alarm:
            self._alarm.cancel()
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
            ending = self._seat.ending() if self._wants_ending else None
            connection.say_game_over(ending.line() if ending else GAME_OVER)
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

    async def _take_turns(self, clock: float | None) -> "tuple[RawPlayer, Reason] | None":
        """Who then failed to move, and how. None if the next move is not a raw bot's."""
        turns: _Turns = self._loop.create_future()
        self._ask(turns, clock)
        return await turns

    def _ask(self, turns: "_Turns", clock: float | None) -> None:
        connection = self._connection
        assert connection is not None
        self._turns, self._clock, self._refused = turns, clock, None
        self._began = began = time.perf_counter()
        seat = self._seat
        connection.write(connection.raw.ask(seat.public, seat.number))
        if connection.hung_up:
            self._fail(Reason.LEFT)
        elif clock:
            self._deadline = began + (clock if clock < self._left else self._left)
            if self._deadline < self._alarm_at:
                self._set_alarm()

    def _hear(self, reply: bytes | None) -> None:
        """A good shot is followed at once by the next request, with no task to wake."""
        turns, connection, seat = self._turns, self._connection, self._seat
        if turns is None or turns.done():
            return
        assert connection is not None
        if reply is None:
            self._fail(Reason.LEFT)
            return
        self._answered, seconds = True, time.perf_counter() - self._began
        placing = connection.raw.request is BOARD_REQUEST
        try:
            move = connection.raw.move(reply, seat.number)
            if accepted := not (self._repeat and self._is_to_be_repeated(move)):
                seat.submit(move)
            else:
                self._repeat = None
                self._refused = reply, "nothing was wrong: the check repeats this request", None
        except BattleshipError as error:
            accepted = False
            self._note_refusal(reply, error, placing=placing)
        except Exception as error:  # or the game would wait for ever
            turns.set_exception(error)
            return
        if not accepted:
            connection.write(again := connection.raw.refuse())
            if not again:
                self._fail(Reason.REFUSALS)
            return
        self._turns = None
        self._left -= seconds
        if placing:
            self._wants_ending = reply.endswith(WANTS_ENDING)
            turns.set_result(None)
            return
        seat.result.timing.count(seconds)
        if (turn := seat.public.turn) and (mover := self.table.get(turn.seat)):
            mover._ask(turns, mover._shot_clock)
        else:
            turns.set_result(None)

    def _fail(self, reason: Reason) -> None:
        assert self._turns is not None
        assert self._connection is not None
        self._connection.on_reply = self._connection.late.put_nowait
        self._turns.set_result((self, reason))
        self._turns = None

    def _set_alarm(self) -> None:
        """A move leaves it alone: it rings early, and is set again."""
        if self._alarm:
            self._alarm.cancel()
        self._alarm_at = self._deadline
        self._alarm = self._loop.call_later(self._deadline - time.perf_counter(), self._ring)

    def _ring(self) -> None:
        self._alarm, self._alarm_at = None, math.inf
        if self._turns is None or self._turns.done() or not self._clock:
            return
        if time.perf_counter() < self._deadline:
            self._set_alarm()
        else:
            self._fail(Reason.TIMEOUT)

    async def _explain(self, reason: Reason) -> Forfeit:
        if reason is Reason.LEFT:
            fault = await self._runner.explain_disconnect()
        elif reason is Reason.REFUSALS:
            fault = Fault(FaultKind.REFUSALS, f"was refused {MAX_REFUSALS:,} times in a row")
        elif self._clock and self._left < self._clock:
            shots = self._seat.result.timing.shots
            what = f"timed out: it used up its {self._budget:g} s for a whole game"
            what += f" in {counted(shots, 'shot')}"
            # One that has fired is slow, and not stuck.
            fault = Fault(FaultKind.TIMEOUT, what) if shots else await self._explain_timeout(what)
        else:
            fault = await self._explain_timeout(f"timed out: it had {self._clock:g} s")
        return Forfeit(reason, self._in_context(fault))

    def _note_refusal(self, reply: bytes, error: BattleshipError, *, placing: bool) -> None:
        if isinstance(error, AlreadyShot):  # a raw bot knows cells by their index
            self._refused = reply, f"index {as_text(reply)} is a repeat: {error}", Mistake.REPEAT
        else:
            self._refused = reply, str(error), Mistake.FLEET if placing else Mistake.INDEX
        self._refusals += 1
        if not self._first_refusal:
            self._first_refusal = self._in_context(Fault(FaultKind.REFUSED, ""))

    def _is_to_be_repeated(self, move: Laid | Fired) -> bool:
        if isinstance(move, Laid):
            return self._repeat == "board"
        if self._repeat != "shot":
            return False
        # Only a miss: a bot that never tries a refused cell again can then still win.
        self._seat.public.check_fire(move.seat, move.cells)
        return not any(move.cells[0] in ship.cells for ship in self._seat.enemy_board().ships)

    async def _explain_timeout(self, what: str) -> Fault:
        """The game is lost either way, but slow and stuck need different cures."""
        assert self._connection is not None
        grace = self._runner.waits.grace
        try:
            reply = await asyncio.wait_for(self._connection.late.get(), grace)
        except TimeoutError:
            hang = Fault(FaultKind.HANG, f"{what}, and was still silent {grace:g} s after that")
            return await self._runner.explain_silence() or hang
        if self._refused:
            return Fault(FaultKind.TIMEOUT, f"{what}, and every reply in that time was refused")
        if reply is None:
            return Fault(FaultKind.TIMEOUT, f"{what}, and hung up later without an answer")
        self._answered = True
        seconds = time.perf_counter() - self._began
        return Fault(
            FaultKind.TIMEOUT, f"{what}, and took {seconds:.2f} s", answered=as_text(reply)
        )

    def _in_context(self, fault: Fault) -> Fault:
        assert self._connection is not None
        fault.sent = as_text(self._connection.raw.request)
        if self._refused:
            reply, fault.refusal, fault.mistake = self._refused
            fault.answered = as_text(reply)
        return fault


_Turns = asyncio.Future[tuple[RawPlayer, Reason] | None]

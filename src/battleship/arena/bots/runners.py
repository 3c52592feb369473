"""Keeps a raw bot running, and supplies its connection for each game.

A command may play one game and exit, or connect again and again. It is started afresh whenever it
has not come back, and each process gets a new port, so that none is taken for another.
"""

import asyncio
from typing import Any

from battleship._defaults import PORT_VARIABLE
from battleship.arena.bots.connections import HOST, BotConnection, Listener
from battleship.arena.bots.faults import Fault, FaultKind, Forfeit
from battleship.arena.bots.processes import BotProcess, ProcessTracker, describe_exit
from battleship.arena.bots.specs import Command, Waits
from battleship.core.events import Reason

_HUNG_UP = "closed the connection before GameOver"


async def _any_of(*futures: asyncio.Future[Any], seconds: float | None) -> bool:
    done, _ = await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)


def _exit_fault(status: int, when: str) -> Fault:
    return Fault(FaultKind.CRASH if status else FaultKind.LEFT, f"{describe_exit(status)} {when}")


class ManualRunner:
    """A bot that somebody else starts. It is waited for without limit."""

    stderr = ""

    def __init__(self, listener: Listener, waits: Waits) -> None:
        self._listener, self.waits = listener, waits

    async def connection(self, seconds: float | None) -> BotConnection:
        await _any_of(self._listener.pending, seconds=None)
        return self._listener.take()

    async def reconnects(self, attempts: int) -> bool:
        return True

    async def explain_disconnect(self) -> Fault:
        return Fault(FaultKind.LEFT, _HUNG_UP)

    async def check_exit(self, connection: BotConnection) -> Fault | None:
        if await _any_of(connection.closed, self._listener.pending, seconds=self.waits.grace):
            return None
        what = f"still had the connection open {self.waits.grace:g} s after GameOver"
        return Fault(FaultKind.HANG, what)

    async def stop(self, *, stuck: bool = False) -> None:
        """Its process is not ours to end."""

    async def close(self) -> None:
        self._listener.close()


class CommandRunner:
    _process: BotProcess
    _listener: Listener

    def __init__(self, bot: Command, tracker: ProcessTracker, waits: Waits) -> None:
        self._bot, self._tracker, self.waits = bot, tracker, waits
        self._started = False
        self._lingers = False
        """Whether it has been seen neither to exit nor to come back after a game."""

    @property
    def stderr(self) -> str:
        return self._process.stderr if self._started else ""

    async def connection(self, seconds: float | None) -> BotConnection:
        """Raises `Forfeit` if a new process does not connect in that time."""
        if self._started:
            self._lingers = self._lingers or not await self._exits_or_reconnects()
            if self._listener.pending.done() and not self._process.status.done():
                self._process.forget_stderr()
                return self._listener.take()
            await self.stop()
        self._listener = await Listener().open()
        self._process = BotProcess(self._bot, self._listener.port, self._tracker)
        self._started = True
        seconds = seconds and max(seconds, self.waits.start)
        await _any_of(self._listener.pending, self._process.status, seconds=seconds)
        if self._listener.pending.done():
            return self._listener.take()
        advice = f"it must connect to {HOST} on the port given by {{port}} or {PORT_VARIABLE}"
        if not self._process.status.done():
            what = f"timed out: it had not connected after {seconds:g} s; {advice}"
            raise Forfeit(Reason.TIMEOUT, Fault(FaultKind.HANG, what))
        status = self._process.status.result()
        when = "before the game began"
        if status == 0 or "refused" in self._process.stderr.lower():
            when += f"; {advice}"
        raise Forfeit(Reason.LEFT, _exit_fault(status, when))

    async def reconnects(self, attempts: int) -> bool:
        """After a connection that closed without a word: was the bot only trying the port?"""
        await self._exits_or_reconnects()
        return self._listener.pending.done() and attempts == 1

    async def explain_disconnect(self) -> Fault:
        await self._exits_or_reconnects()
        status = self._status()
        if status is None:
            return Fault(FaultKind.LEFT, _HUNG_UP)
        return _exit_fault(status, "in mid-game")

    async def check_exit(self, connection: BotConnection) -> Fault | None:
        if not await self._exits_or_reconnects():
            what = f"had neither exited nor connected again {self.waits.grace:g} s after GameOver"
            return Fault(FaultKind.HANG, what)
        # Its last bytes may arrive after the news of its exit.
        await _any_of(connection.closed, seconds=0.1)
        if status := self._status():
            return _exit_fault(status, "after GameOver")
        return None

    async def stop(self, *, stuck: bool = False) -> None:
        """End the process, if there is one. Its `stderr` can still be read."""
        if self._started:
            if stuck:
                await self._process.interrupt(patience=self.waits.stop)
            await self._process.stop()
            self._listener.close()

    async def close(self) -> None:
        """There are no more games. The bot gets a moment to notice, and to write its files."""
        if self._started:
            self._listener.close()
            await _any_of(self._process.status, seconds=self.waits.stop)
            await self._process.stop()

    async def _exits_or_reconnects(self) -> bool:
        return await _any_of(self._listener.pending, self._process.status, seconds=self.waits.grace)

    def _status(self) -> int | None:
        return self._process.status.result() if self._process.status.done() else None


Runner = ManualRunner | CommandRunner

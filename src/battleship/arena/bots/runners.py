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
    def __init__(self, bot: Command, tracker: ProcessTracker, waits: Waits) -> None:
        self._bot, self._tracker, self.waits = bot, tracker, waits
        self._running: tuple[BotProcess, Listener] | None = None
        self._lingers = False
        """Whether it has been seen neither to exit nor to come back after a game."""

    @property
    def stderr(self) -> str:
        return self._running[0].stderr if self._running else ""

    async def connection(self, seconds: float | None) -> BotConnection:
        """Raises `Forfeit` if a new process does not connect in that time."""
        if self._running:
            process, listener = self._running
            self._lingers = self._lingers or not await self._exits_or_reconnects()
            if listener.pending.done() and not process.status.done():
                process.forget_stderr()
                return listener.take()
            await self.stop()
        listener = await Listener().open()
        process = BotProcess(self._bot, listener.port, self._tracker)
        self._running = process, listener
        seconds = seconds and max(seconds, self.waits.start)
        await _any_of(listener.pending, process.status, seconds=seconds)
        if listener.pending.done():
            return listener.take()
        advice = f"it must connect to {HOST} on the port given by {{port}} or {PORT_VARIABLE}"
        if not process.status.done():
            what = f"timed out: it had not connected after {seconds:g} s; {advice}"
            raise Forfeit(Reason.TIMEOUT, Fault(FaultKind.HANG, what))
        status = process.status.result()
        what = f"{describe_exit(status)} before the game began"
        if status == 0 or "refused" in process.stderr.lower():
            what += f"; {advice}"
        raise Forfeit(Reason.LEFT, Fault(FaultKind.CRASH if status else FaultKind.LEFT, what))

    async def reconnects(self, attempts: int) -> bool:
        """After a connection that closed without a word: was the bot only trying the port?"""
        assert self._running is not None
        await self._exits_or_reconnects()
        return self._running[1].pending.done() and attempts == 1

    async def explain_disconnect(self) -> Fault:
        await self._exits_or_reconnects()
        status = self._status()
        if status is None:
            return Fault(FaultKind.LEFT, _HUNG_UP)
        return Fault(
            FaultKind.CRASH if status else FaultKind.LEFT, f"{describe_exit(status)} in mid-game"
        )

    async def check_exit(self, connection: BotConnection) -> Fault | None:
        if not await self._exits_or_reconnects():
            what = f"had neither exited nor connected again {self.waits.grace:g} s after GameOver"
            return Fault(FaultKind.HANG, what)
        # Its last bytes may arrive after the news of its exit.
        await _any_of(connection.closed, seconds=0.1)
        if status := self._status():
            return Fault(FaultKind.CRASH, f"{describe_exit(status)} after GameOver")
        return None

    async def stop(self, *, stuck: bool = False) -> None:
        """End the process, if there is one. Its `stderr` can still be read."""
        if self._running:
            process, listener = self._running
            if stuck:
                await process.interrupt(patience=self.waits.stop)
            await process.stop()
            listener.close()

    async def close(self) -> None:
        """There are no more games. The bot gets a moment to notice, and to write its files."""
        if self._running:
            process, listener = self._running
            listener.close()
            await _any_of(process.status, seconds=self.waits.stop)
            await process.stop()

    async def _exits_or_reconnects(self) -> bool:
        assert self._running is not None
        process, listener = self._running
        return await _any_of(listener.pending, process.status, seconds=self.waits.grace)

    def _status(self) -> int | None:
        assert self._running is not None
        status = self._running[0].status
        return status.result() if status.done() else None


Runner = ManualRunner | CommandRunner

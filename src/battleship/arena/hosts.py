"""Where a raw bot's connections come from, game after game.

A command may play one game and exit, or connect again and again. It is started afresh whenever it
has not come back, and each process gets a new port, so that none is taken for another.
"""

import asyncio
from typing import Any

from battleship._defaults import PORT_VARIABLE
from battleship.arena.bots import Command
from battleship.arena.links import HOST, Door, Link
from battleship.arena.processes import BotProcess, Nursery, describe_exit
from battleship.arena.records import Fault, Forfeit, Kind
from battleship.core.events import Reason

GRACE = 3.0
"""Seconds for a bot to show what it does next: exit, connect again, or answer late."""
_LEAST_TIME_TO_START = 5.0
_TIME_TO_STOP = 1.5
_HUNG_UP = "closed the connection before GameOver"


async def _any_of(*futures: asyncio.Future[Any], seconds: float | None) -> bool:
    done, _ = await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)


class HandHost:
    """A bot that somebody else starts. It is waited for without limit."""

    stderr = ""

    def __init__(self, door: Door) -> None:
        self._door = door

    async def connection(self, seconds: float | None) -> Link:
        await _any_of(self._door.knock, seconds=None)
        return self._door.take()

    async def calls_again(self, calls: int) -> bool:
        return True

    async def why_gone(self) -> Fault:
        return Fault(Kind.LEFT, _HUNG_UP)

    async def see_off(self, link: Link) -> Fault | None:
        if await _any_of(link.closed, self._door.knock, seconds=GRACE):
            return None
        return Fault(Kind.HANG, f"still had the connection open {GRACE:g} s after GameOver")

    async def dismiss(self, *, stuck: bool = False) -> None:
        """Its process is not ours to end."""

    async def close(self) -> None:
        self._door.close()


class CommandHost:
    def __init__(self, bot: Command, nursery: Nursery) -> None:
        self._bot, self._nursery = bot, nursery
        self._running: tuple[BotProcess, Door] | None = None
        self._lingers = False
        """Whether it has been seen neither to exit nor to come back after a game."""

    @property
    def stderr(self) -> str:
        return self._running[0].stderr if self._running else ""

    async def connection(self, seconds: float | None) -> Link:
        """Raises `Forfeit` if a new process does not connect in that time."""
        if self._running:
            process, door = self._running
            self._lingers = self._lingers or not await self._settles()
            if door.knock.done() and not process.status.done():
                process.forget_stderr()
                return door.take()
            await self.dismiss()
        door = await Door().open()
        process = BotProcess(self._bot, door.port, self._nursery)
        self._running = process, door
        seconds = seconds and max(seconds, _LEAST_TIME_TO_START)
        await _any_of(door.knock, process.status, seconds=seconds)
        if door.knock.done():
            return door.take()
        advice = f"it must connect to {HOST} on the port given by {{port}} or {PORT_VARIABLE}"
        if not process.status.done():
            what = f"timed out: it had not connected after {seconds:g} s; {advice}"
            raise Forfeit(Reason.TIMEOUT, Fault(Kind.HANG, what))
        status = process.status.result()
        what = f"{describe_exit(status)} before the game began"
        if status == 0 or "refused" in process.stderr.lower():
            what += f"; {advice}"
        raise Forfeit(Reason.LEFT, Fault(Kind.CRASH if status else Kind.LEFT, what))

    async def calls_again(self, calls: int) -> bool:
        """After a connection that closed without a word: was the bot only trying the port?"""
        assert self._running is not None
        await self._settles()
        return self._running[1].knock.done() and calls == 1

    async def why_gone(self) -> Fault:
        await self._settles()
        status = self._status()
        if status is None:
            return Fault(Kind.LEFT, _HUNG_UP)
        return Fault(Kind.CRASH if status else Kind.LEFT, f"{describe_exit(status)} in mid-game")

    async def see_off(self, link: Link) -> Fault | None:
        if not await self._settles():
            what = f"had neither exited nor connected again {GRACE:g} s after GameOver"
            return Fault(Kind.HANG, what)
        await _any_of(link.closed, seconds=0.1)  # its last bytes may be behind the news of its exit
        if status := self._status():
            return Fault(Kind.CRASH, f"{describe_exit(status)} after GameOver")
        return None

    async def dismiss(self, *, stuck: bool = False) -> None:
        """End the process, if there is one. Its `stderr` can still be read."""
        if self._running:
            process, door = self._running
            if stuck:
                await process.interrupt(patience=_TIME_TO_STOP)
            await process.stop()
            door.close()

    async def close(self) -> None:
        """There are no more games. The bot gets a moment to notice, and to write its files."""
        if self._running:
            process, door = self._running
            door.close()
            await _any_of(process.status, seconds=_TIME_TO_STOP)
            await process.stop()

    async def _settles(self) -> bool:
        """Wait for it to exit or connect again."""
        assert self._running is not None
        process, door = self._running
        return await _any_of(door.knock, process.status, seconds=GRACE)

    def _status(self) -> int | None:
        assert self._running is not None
        status = self._running[0].status
        return status.result() if status.done() else None


Host = HandHost | CommandHost

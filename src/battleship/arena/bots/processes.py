"""A bot's process, and everything that it starts.

A bot leads a process group of its own, which ends when it does. On Linux, descendants that leave
the group are ended too: the worker adopts orphans, so they come back to it.
"""

import asyncio
import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

from battleship._defaults import PORT_VARIABLE
from battleship.arena.bots.specs import Command
from battleship.core.errors import BattleshipError
from battleship.core.text import printable

_STDERR_BYTES, _STDERR_LINES = 2000, 12
_PR_SET_CHILD_SUBREAPER = 36


class ProcessTracker:
    """All of one worker's bot processes. Any other child of the worker is an orphan."""

    def __init__(self) -> None:
        self.running: set[BotProcess] = set()
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def kill_orphans(self) -> None:
        if sys.platform == "linux":
            with suppress(psutil.Error):  # one runs as another user
                while orphans := list(filter(self._is_orphan, psutil.Process().children())):
                    for orphan in orphans:
                        orphan.kill()
                        orphan.wait()  # and now its children are ours

    def _is_orphan(self, child: psutil.Process) -> bool:
        """Neither a running bot, nor a daemon that one of them has started."""
        if any(child.pid == bot.pid for bot in self.running):
            return False
        try:
            port = child.environ().get(PORT_VARIABLE)
        except psutil.Error:
            return True
        return not any(port == str(bot.port) for bot in self.running)


class BotProcess:
    def __init__(self, bot: Command, port: int, tracker: ProcessTracker) -> None:
        try:
            self._process = subprocess.Popen(
                [word.replace("{port}", str(port)) for word in bot.words],
                env=os.environ | {PORT_VARIABLE: str(port)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise BattleshipError(
                printable(f"cannot run {bot.words[0]}: {error.strerror}. ")
                + "If it is a script, check its #! line"
            ) from None
        self.pid, self.port = self._process.pid, port
        self._tracker = tracker
        tracker.running.add(self)
        self._loop = asyncio.get_running_loop()
        self.status: asyncio.Future[int] = self._loop.create_future()
        """Set once the bot and all its descendants are gone."""
        self._stderr = b""
        self._reader = threading.Thread(target=self._read_stderr, daemon=True)
        self._reader.start()
        threading.Thread(target=self._await_exit, daemon=True).start()

    @property
    def stderr(self) -> str:
        """Its last lines."""
        lines = self._stderr.decode(errors="replace").rstrip().splitlines()
        return "\n".join(lines[-_STDERR_LINES:])

    def forget_stderr(self) -> None:
        self._stderr = b""

    async def interrupt(self, patience: float) -> None:
        """Send Ctrl-C, to which Python and others answer with where they were."""
        if sys.platform != "win32" and not self.status.done():
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGINT)
            await asyncio.wait([self.status], timeout=patience)

    async def stop(self) -> None:
        if not self.status.done():
            self._kill()
            await asyncio.wait([self.status])

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self.pid, signal.SIGKILL)

    def _read_stderr(self) -> None:
        assert self._process.stderr is not None
        with self._process.stderr as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]

    def _await_exit(self) -> None:
        self._loop.call_soon_threadsafe(self._exited, self._process.wait())

    def _exited(self, status: int) -> None:
        self._kill()
        self._tracker.running.remove(self)
        self._tracker.kill_orphans()
        self._reader.join(0.2)  # for its last lines; an orphan that survives could hold the pipe
        self.status.set_result(status)


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    names = {int(known): known.name for known in signal.Signals}
    return f"was killed by {names.get(-status, f'signal {-status}')}"

"""A bot's process, and everything that it starts.

A bot leads a process group of its own, which ends when it does. On Linux, descendants that leave
the group are ended too: the worker adopts orphans, so they come back to it.
"""

import asyncio
import ctypes
import os
import secrets
import signal
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil

from battleship.arena.bots.specs import Limits

if sys.platform == "win32":
    from asyncio.windows_utils import Popen  # whose pipes an event loop can wait for
else:
    import resource
    from subprocess import Popen

Reader = Callable[[bytes], None]

_MARK = "BATTLESHIP_PROCESS"
"""A variable that descendants inherit, and so the sign of whose they are."""
_PR_SET_CHILD_SUBREAPER = 36
_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()
_SECONDS_BETWEEN_MEMORY_CHECKS = 0.2
_SIGNALS = {int(known): known.name for known in signal.Signals}


def _children(parent: psutil.Process) -> list[psutil.Process]:
    """Asks Linux where it can, since psutil reads about every process on the machine."""
    if not _LISTS_CHILDREN:
        return parent.children()
    found = []
    for thread in Path(f"/proc/{parent.pid}/task").iterdir():
        with suppress(OSError):  # the thread has ended
            for pid in (thread / "children").read_bytes().split():
                with suppress(psutil.NoSuchProcess):
                    found.append(psutil.Process(int(pid)))
    return found


def _mark(process: psutil.Process) -> str | None:
    try:
        return process.environ().get(_MARK)
    except psutil.Error:
        return None


def _uses_more(family: Sequence[psutil.Process], most: int) -> bool:
    """Memory that several share counts once. That is slow to measure, so it is measured last."""
    sizes = {}
    for process in family:
        with suppress(psutil.Error):
            sizes[process] = process.memory_info().rss
    if sum(sizes.values()) > most:
        for process in sizes:
            with suppress(psutil.AccessDenied):
                sizes[process] = _share(process)
    return sum(sizes.values()) > most


def _share(process: psutil.Process) -> int:
    try:
        memory = process.memory_full_info()
    except psutil.NoSuchProcess:
        return 0
    return getattr(memory, "pss", memory.uss)


class ProcessTracker:
    """All of one worker's bot processes. Any other child of the worker is an orphan."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.running: set[BotProcess] = set()
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if sys.platform != "win32" and limits.file_size:  # the worker's limits are inherited
            with suppress(ValueError):  # there is a lower one already
                resource.setrlimit(resource.RLIMIT_FSIZE, (limits.file_size << 20,) * 2)
        if limits.memory:
            self._check_memory(limits.memory)

    def _check_memory(self, megabytes: int) -> None:
        """A limit on address space would stop Java and Node, which reserve more than they use."""
        self.kill_orphans()  # a helper that has dropped its mark would count for nobody
        for bot in self.running:
            if _uses_more(bot.family(), megabytes << 20):
                bot.out_of_memory = True
                bot.kill()
        loop = asyncio.get_running_loop()
        loop.call_later(_SECONDS_BETWEEN_MEMORY_CHECKS, self._check_memory, megabytes)

    def adopted(self, bot: "BotProcess") -> list[psutil.Process]:
        """Its descendants that have outlived their parents."""
        children = _children(psutil.Process()) if sys.platform == "linux" else []
        return [child for child in children if child.pid != bot.pid and _mark(child) == bot.mark]

    def kill_orphans(self) -> None:
        if sys.platform == "linux":
            with suppress(psutil.Error):  # one runs as another user
                while orphans := list(filter(self._is_orphan, _children(psutil.Process()))):
                    for orphan in orphans:
                        orphan.kill()
                        orphan.wait()  # and now its children are ours

    def _is_orphan(self, child: psutil.Process) -> bool:
        """Neither a running bot, nor a daemon that one of them has started."""
        if any(child.pid == bot.pid for bot in self.running):
            return False
        return _mark(child) not in {bot.mark for bot in self.running}


class _Pipe(asyncio.Protocol):
    def __init__(self, read: Reader) -> None:
        self.data_received = read  # type: ignore[method-assign, assignment]
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def connection_lost(self, error: Exception | None) -> None:
        self.closed.set_result(None)


class BotProcess:
    def __init__(
        self,
        words: Sequence[str],
        folder: Path | None,
        variables: Mapping[str, str | None],
        tracker: ProcessTracker,
        *,
        stdin: bool = False,
        pass_fds: Sequence[int] = (),
    ) -> None:
        """A variable that is None is unset. Raises `OSError`. Call `connect` next."""
        self.mark = secrets.token_hex(8)
        # The sandbox itself is not given them, since a bot can read that process's variables too.
        inherited = {} if tracker.limits.confined else os.environ
        environment = {**inherited, **variables, _MARK: self.mark}
        if libraries := tracker.limits.libraries:
            paths = str(libraries), environment.get("PYTHONPATH")
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self._process = Popen(
            [*(word.replace("{dir}", str(folder)) for word in tracker.limits.wrap), *words],
            cwd=folder,
            env={name: value for name, value in environment.items() if value is not None},
            stdin=PIPE if stdin else DEVNULL,
            stdout=PIPE,
            stderr=PIPE,
            start_new_session=True,
            pass_fds=pass_fds,
        )
        self.pid = self._process.pid
        self.out_of_memory = False
        self._tracker = tracker
        tracker.running.add(self)
        self._loop = asyncio.get_running_loop()
        self._pipes: dict[asyncio.BaseTransport, _Pipe] = {}
        self._stdin: asyncio.WriteTransport | None = None
        self._connected = asyncio.Event()
        exited: asyncio.Future[int] = self._loop.create_future()
        threading.Thread(target=self._await_exit, args=[exited], daemon=True).start()
        self.status = asyncio.create_task(self._clear_up(exited))
        """Done once the bot and all its descendants are gone, and their output has been read."""

    async def connect(self, stdout: Reader, stderr: Reader) -> None:
        try:
            await self._read(self._process.stdout, _Pipe(stdout))
            await self._read(self._process.stderr, _Pipe(stderr))
            if pipe := self._process.stdin:
                self._stdin, _ = await self._loop.connect_write_pipe(asyncio.Protocol, pipe)
                self._stdin.set_write_buffer_limits(0)  # or uvloop holds it until its next round
        finally:
            self._connected.set()

    async def _read(self, file: object, pipe: _Pipe) -> None:
        transport, _ = await self._loop.connect_read_pipe(lambda: pipe, file)
        self._pipes[transport] = pipe

    def write(self, data: bytes) -> None:
        if self._stdin and not self._stdin.is_closing():
            self._stdin.write(data)

    def close_stdin(self) -> None:
        if self._stdin and not self._stdin.is_closing():
            self._stdin.abort()

    def family(self) -> list[psutil.Process]:
        """It, and then its descendants."""
        family = []
        with suppress(psutil.Error):
            family.append(psutil.Process(self.pid))
        family += self._tracker.adopted(self)
        for member in family:  # which grows
            with suppress(psutil.Error, OSError):
                family += _children(member)
        return family

    async def interrupt(self, patience: float) -> None:
        """Send Ctrl-C, to which Python and others answer with where they were."""
        if sys.platform != "win32" and not self.status.done():
            family = self.family()
            # A sandbox that got the signal would take the bot with it before that could answer.
            for process in (self._tracker.limits.wrap and family[1:]) or family:
                with suppress(psutil.Error):
                    process.send_signal(signal.SIGINT)
            await asyncio.wait([self.status], timeout=patience)

    async def stop(self) -> None:
        if not self.status.done():
            self.kill()
            await asyncio.wait([self.status])

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self.pid, signal.SIGKILL)

    def _await_exit(self, exited: asyncio.Future[int]) -> None:
        self._loop.call_soon_threadsafe(exited.set_result, self._process.wait())

    async def _clear_up(self, exited: asyncio.Future[int]) -> int:
        status = await exited
        self.kill()
        self._tracker.running.remove(self)
        self._tracker.kill_orphans()
        await self._connected.wait()
        if closed := [pipe.closed for pipe in self._pipes.values()]:
            await asyncio.wait(closed, timeout=0.2)  # an orphan that survives could hold them open
        for transport in self._pipes:
            transport.close()
        self.close_stdin()
        return status

    def describe_exit(self) -> str:
        status = self.status.result()
        if self.out_of_memory:
            return f"was stopped for using more than {self._tracker.limits.memory} MB of memory"
        if status < 0:
            return f"was killed by {_SIGNALS.get(-status, f'signal {-status}')}"
        # This is how a shell or a sandbox passes on a signal.
        inner = f" ({_SIGNALS[status - 128]})" if status - 128 in _SIGNALS else ""
        return f"exited with status {status}{inner}"

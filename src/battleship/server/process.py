"""A server as a whole process: its event loop, open-file limit, log and signals."""

import asyncio
import logging
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from battleship._loop import new_event_loop
from battleship.server import garbage
from battleship.server.server import Server
from battleship.server.settings import Settings

logger = logging.getLogger(__name__)

_SPARE_FILES = 32


class _Stamped(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return f"{_stamp(int(record.created))} {record.message}"


@lru_cache(maxsize=1)
def _stamp(second: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(second))


def serve(settings: Settings, started: Callable[[Server], None]) -> None:
    """Run until SIGINT or SIGTERM."""
    (handler := logging.StreamHandler()).setFormatter(_Stamped())
    logging.basicConfig(handlers=[handler])
    # The format shows none of these, and finding them out slows every line.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    logging.getLogger("battleship").setLevel(settings.log_level.upper())
    with asyncio.Runner(loop_factory=new_event_loop) as runner, suppress(KeyboardInterrupt):
        runner.run(_serve(settings, started))


async def _serve(settings: Settings, started: Callable[[Server], None]) -> None:
    loop = asyncio.get_running_loop()
    room = _raise_file_limit(settings.max_connections + _SPARE_FILES) - _SPARE_FILES
    stop = asyncio.Event()
    async with Server(settings) as server:
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
            for number in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(number, stop.set)
        server.gate.in_all = max(min(server.gate.in_all, room), 1)

        def report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
            error = context.get("exception")
            if not isinstance(error, OSError):
                loop.default_exception_handler(context)
            else:  # such as no file descriptor left for an accept
                server.connections.warn(f"{context['message']}: {error}")

        loop.set_exception_handler(report)
        held = server.connections, server.lobby.tables.awake, server.lobby.directors.pairings_held
        collecting = asyncio.create_task(garbage.keep_collecting(*held))
        started(server)
        if room < settings.max_connections * 0.9:
            logger.info("the open-file limit leaves room for %d connections", server.gate.in_all)
        await stop.wait()
        collecting.cancel()
        logger.info("stopping")


def _raise_file_limit(wanted: int) -> int:
    """Returns the limit that holds afterwards."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    # macOS calls its hard limit infinite, and then refuses large values.
    for limit in (hard, wanted * 2, 10_240):
        if limit > soft:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
                return limit
    return soft

"""A SQLite file as the event loop uses it: never waiting for a lock or for a commit's disk.

Look-ups have a connection of their own. They go on during a commit, and SQLite shows them its rows
only once it is over, so nobody can be told what a power cut might still undo. One that turns out
to be long is broken off, and begun again in a thread.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from math import inf
from pathlib import Path

from battleship.store.records import Durability
from battleship.store.sqlite import file
from battleship.store.sqlite.statements import Locked, Rows, TooLong, run, translate
from battleship.store.sqlite.writer import Writer

# Seconds to wait for another process's write lock. A server then pauses its games' clocks.
_SERVER_PATIENCE, _COMMAND_PATIENCE = 0.5, 10.0
_SECONDS_ON_THE_LOOP = 0.002
_STEPS_BETWEEN_LOOKS = 2000


class Connection:
    """Its methods raise `Damaged` or `Unavailable`."""

    def __init__(
        self, path: Path, durability: Durability, stalled: Callable[[], None], *, serving: bool
    ) -> None:
        patience = _SERVER_PATIENCE if serving else _COMMAND_PATIENCE
        self._give_up = inf
        with ExitStack() as stack:
            self._reader = stack.enter_context(closing(file.connect(path, durability)))
            if serving:  # this rewrites the header, and a command may be reading a backup
                self._reader.execute("PRAGMA journal_mode = WAL")
            self._reader.executescript("PRAGMA busy_timeout = 0; PRAGMA query_only = true")
            self._reader.set_progress_handler(self._is_late, _STEPS_BETWEEN_LOOKS)
            self._long_reader = stack.enter_context(
                closing(file.connect(path, durability, any_thread=True))
            )
            self._long_reader.execute(f"PRAGMA busy_timeout = {round(patience * 1000)}")
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "look-ups"))
            stack.callback(self._long_reader.interrupt)
            self.writer = Writer(path, durability, patience, stalled)
            self._held = stack.pop_all()

    async def close(self) -> None:
        self._held.close()
        await self.writer.close()

    async def query(self, statement: str, /, *values: object) -> Rows:
        if not statement.lstrip().startswith(("SELECT", "PRAGMA")):
            async with self.writer.transaction() as sql:
                return await sql(statement, *values)
        self._give_up = time.perf_counter() + _SECONDS_ON_THE_LOOP
        try:
            return run(self._reader, statement, values)
        except (TooLong, Locked):
            pass
        finally:
            self._give_up = inf
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, run, self._long_reader, statement, values)

    def _is_late(self) -> bool:
        return time.perf_counter() > self._give_up

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """For several look-ups that must see the same moment."""
        try:
            with self._reader:
                self._reader.execute("BEGIN")
                yield self._reader
        except sqlite3.Error as error:
            raise translate(error) from error

"""A SQLite file as the event loop uses it: never waiting for a lock or for a commit's disk.

Look-ups have a connection of their own. They go on during a commit, and SQLite shows them its rows
only once it is over, so nobody can be told what a power cut might still undo.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from battleship.store.records import Durability
from battleship.store.sqlite import file
from battleship.store.sqlite.statements import Rows, run_patiently, translate
from battleship.store.sqlite.writer import Writer

# Seconds to wait for another process's write lock. A server then pauses its games' clocks.
_SERVER_PATIENCE, _COMMAND_PATIENCE = 0.5, 10.0


class Connection:
    """Its methods raise `Damaged` or `Unavailable`."""

    def __init__(
        self, path: Path, durability: Durability, stalled: Callable[[], None], *, serving: bool
    ) -> None:
        self._patience = _SERVER_PATIENCE if serving else _COMMAND_PATIENCE
        with ExitStack() as stack:
            self._reader = stack.enter_context(closing(file.connect(path, durability)))
            if serving:  # this rewrites the header, and a command may be reading a backup
                self._reader.execute("PRAGMA journal_mode = WAL")
            self._reader.executescript("PRAGMA busy_timeout = 0; PRAGMA query_only = true")
            self.writer = Writer(path, durability, self._patience, stalled)
            stack.pop_all()

    async def close(self) -> None:
        self._reader.close()
        await self.writer.close()

    async def query(self, statement: str, /, *values: object) -> Rows:
        if statement.lstrip().startswith(("SELECT", "PRAGMA")):
            return await run_patiently(self._reader, self._patience, statement, values)
        async with self.writer.transaction() as sql:
            return await sql(statement, *values)

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """For several look-ups that must see the same moment."""
        try:
            with self._reader:
                self._reader.execute("BEGIN")
                yield self._reader
        except sqlite3.Error as error:
            raise translate(error) from error

"""With one server, sequence numbers are checked in memory, where the live logs are kept too."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

from battleship.store import live, schema
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import (
    Append,
    Damaged,
    Durability,
    Listing,
    Sql,
    Unavailable,
    Unreadable,
    Unusable,
    Verdict,
)
from battleship.store.sqlite import file, journal
from battleship.store.sqlite.connection import Connection
from battleship.store.sqlite.journal import JournalWriter, LiveLog
from battleship.store.sqlite.statements import Locked

_CHANGE = attrgetter("change")


class SqliteStore(Store):
    def __init__(
        self, path: Path, serving: bool, durability: Durability, clock: Clock, *, only_reads: bool
    ) -> None:
        super().__init__(clock)
        self._path = path.expanduser()
        self.label = str(self._path)
        self._serving, self._only_reads = serving, only_reads
        self._durability = durability
        self._held = AsyncExitStack()
        self._live: dict[str, LiveLog] = {}
        self._journal: JournalWriter | None = None
        """None while `_live` may differ from the disk."""
        self._opening: dict[str, asyncio.Event] = {}
        """Look-ups can see a new game's rows a moment before it gets into `_live`."""

    async def _connect(self) -> None:
        path = self._path
        try:
            version = file.inspect(path, may_be_new=self._serving)
            if self._serving:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._held.callback(file.lock(path).release)
                await file.migrate(path)
            elif version < schema.VERSION and self._only_reads:
                path = self._held.enter_context(file.temporary_copy(path))
                await file.migrate(path)
            else:
                schema.refuse_older(version, self.label)
            self._connection = Connection(
                path, self._durability, self._stalled, serving=self._serving
            )
            self._held.push_async_callback(self._connection.close)
            if self._serving:
                self._load()
        except (OSError, sqlite3.Error, Unavailable, Damaged) as error:
            cause = error.strerror if isinstance(error, OSError) else error.__cause__ or error
            raise Unusable(f"cannot open {self._path}: {cause}") from None

    async def _disconnect(self) -> None:
        async with self._held:
            if self._journal:
                with suppress(Unavailable, Damaged):
                    async with self._connection.writer.transaction() as sql:
                        await journal.fold(sql, self._live)

    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        try:
            return await self._connection.query(statement, *values)
        except Unavailable as error:
            raise self._failed(error) from error.__cause__

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        try:
            async with self._connection.writer.transaction() as sql:
                yield sql
        except Unavailable as error:
            raise self._failed(error) from error.__cause__

    def _failed(self, error: Unavailable) -> Unavailable:
        if not self._serving:
            return Unavailable(f"cannot use {self.label}: {error.__cause__}")
        self.pause(error)
        return Unavailable()

    def _stalled(self) -> None:
        """Nobody's clock may run while the others wait to be told of their moves."""
        if self._serving:
            self.pause(Unavailable("its disk does not answer"))

    async def overdue(self) -> Sequence[str]:
        now = self._clock.now()
        return [game for game, log in self._live.items() if log.due <= now]

    async def damage(self) -> Sequence[str]:
        rows = await self.query("PRAGMA integrity_check")
        return [line for (found,) in rows for line in found.splitlines() if found != "ok"]

    async def live_logs(self) -> Mapping[str, str]:
        with self._connection.snapshot() as db:
            return {game: log.text for game, log in journal.read_logs(db).items()}

    async def read_live(self, game: str) -> str | None:
        if committed := self._opening.get(game):
            await committed.wait()
        if self._serving and not self._journal:
            self._load()
        return log.text if (log := self._live.get(game)) else None

    def _load(self) -> JournalWriter:
        try:
            with self._connection.snapshot() as db:
                self._live, self._journal = journal.read_logs(db), JournalWriter(db)
        except Damaged as error:  # no game can go on without these tables
            raise Unavailable from error.__cause__
        return self._journal

    async def _probe(self) -> None:
        async with self._connection.writer.transaction() as sql:
            await (self._journal or self._load()).write(sql, [])

    async def _commit(self, batch: list[Append]) -> Sequence[Verdict]:
        committed = asyncio.Event()
        self._opening = {append.game: committed for append in batch if append.seq == 0}
        try:
            return await self._write(batch)
        finally:
            self._opening = {}
            committed.set()

    async def _write(self, batch: list[Append]) -> Sequence[Verdict]:
        writer = self._journal or self._load()
        filed: dict[str, Append] = {}
        stored = None
        try:
            async with self._connection.writer.transaction() as sql:
                for append in filter(_CHANGE, batch):
                    if append.game not in filed and await self._file(sql, append):
                        filed[append.game] = append
                stored = self._accepted(batch, filed)
                await writer.shorten(sql, self._live)
                await writer.write(sql, filter(_goes_on, stored.values()))
        except Locked:
            raise
        except Damaged as error:
            if stored is not None:  # no game can go on without the journal
                self._journal = None
                raise Unavailable from error.__cause__
            if len(batch) > 1:  # find the ones that touch the damage, and let the others through
                return [verdict for append in batch for verdict in await self._write([append])]
            return [self._cannot_file(batch[0].game, error)]
        except BaseException:
            self._journal = None
            raise
        for game, append in filed.items():
            if _goes_on(append):
                self._live.setdefault(game, LiveLog("", 0))
            else:
                self._live.pop(game, None)
        return self._remember(batch, stored)

    def _accepted(self, batch: list[Append], filed: Mapping[str, Append]) -> dict[str, Append]:
        """For each game, the append to store: the one that was filed, or the first that fits."""
        accepted = dict(filed)
        for append in batch:
            log = self._live.get(append.game)
            if log and log.seq == append.seq and not append.change:
                accepted.setdefault(append.game, append)
        return accepted

    def _remember(self, batch: list[Append], stored: Mapping[str, Append]) -> Sequence[Verdict]:
        """Bring the logs in memory up to what has been committed."""
        for game, append in stored.items():
            if log := self._live.get(game):
                log.text, log.due = append.whole or log.text + append.lines, append.due
                log.seq += append.lines.count("\n")
        if len(stored) == len(batch):
            return [Verdict.STORED] * len(batch)
        return [Verdict.STORED if stored.get(a.game) is a else Verdict.CONFLICT for a in batch]

    async def _file(self, sql: Sql, append: Append) -> bool:
        """Carry out an append's change. False, and nothing is written, if it has lost a race."""
        if not _follows(append, log := self._live.get(append.game)):
            return False
        date = self._clock.date()
        await sql("SAVEPOINT change")
        try:
            if log is None:
                await live.open_game(sql, append.game, date)
            await live.apply_change(sql, append, date)
        except live.LostRace:
            await sql("ROLLBACK TO change")
            await sql("RELEASE change")
            return False
        await sql("RELEASE change")
        return True


def _goes_on(append: Append) -> bool:
    """Whether its game is still live afterwards."""
    return append.change is None or isinstance(append.change, Listing)


def _follows(append: Append, log: LiveLog | None) -> bool:
    if log is None:
        return append.seq == 0 and not isinstance(append.change, Unreadable)
    return append.seq == log.seq or isinstance(append.change, Unreadable)

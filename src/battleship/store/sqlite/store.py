"""With one server, sequence numbers are checked in memory, where the live logs are kept too."""

import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

from battleship.store import live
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
from battleship.store.sqlite.connection import Connection, Locked
from battleship.store.sqlite.journal import JournalWriter, LiveLog

_CHANGE = attrgetter("change")


class SqliteStore(Store):
    def __init__(self, path: Path, serving: bool, durability: Durability, clock: Clock) -> None:
        super().__init__(clock)
        self._path = path.expanduser()
        self.label = str(self._path)
        self._serving = serving
        self._durability = durability
        self._held = ExitStack()
        self._live: dict[str, LiveLog] = {}
        self._journal: JournalWriter | None = None
        """None while `_live` may differ from the disk."""

    async def _connect(self) -> None:
        try:
            file.inspect(self._path, may_be_new=self._serving)
            if self._serving:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._held.callback(file.lock(self._path).release)
            with closing(file.connect(self._path, self._durability)) as db:
                await file.migrate(db)
            self._connection = Connection(self._path, self._durability, serving=self._serving)
            self._held.callback(self._connection.close)
            if self._serving:
                await self._load()
        except (OSError, sqlite3.Error, Unavailable, Damaged) as error:
            cause = error.strerror if isinstance(error, OSError) else error.__cause__ or error
            raise Unusable(f"cannot open {self._path}: {cause}") from None

    async def _disconnect(self) -> None:
        with self._held, suppress(Unavailable, Damaged):
            if self._journal:
                async with self._connection.transaction():
                    journal.fold(self._connection.db, self._live)

    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        try:
            return await self._connection.query(statement, *values)
        except Unavailable as error:
            raise self._failed(error) from error.__cause__

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        try:
            async with self._connection.transaction():
                yield self._connection.query
        except Unavailable as error:
            raise self._failed(error) from error.__cause__

    def _failed(self, error: Unavailable) -> Unavailable:
        if not self._serving:
            return Unavailable(f"cannot use {self.label}: {error.__cause__}")
        self.pause(error)
        return Unavailable()

    async def overdue(self) -> Sequence[str]:
        now = self._clock.now()
        return [game for game, log in self._live.items() if log.due <= now]

    async def damage(self) -> Sequence[str]:
        rows = await self.query("PRAGMA integrity_check")
        return [line for (found,) in rows for line in found.splitlines() if found != "ok"]

    async def live_logs(self) -> Mapping[str, str]:
        async with self._connection.transaction("DEFERRED"):
            return {game: log.text for game, log in journal.read_logs(self._connection.db).items()}

    async def read_live(self, game: str) -> str | None:
        if self._serving and not self._journal:
            await self._load()
        return log.text if (log := self._live.get(game)) else None

    async def _load(self) -> JournalWriter:
        try:
            async with self._connection.transaction("DEFERRED"):
                self._live = journal.read_logs(self._connection.db)
                self._journal = JournalWriter(self._connection.db, self._connection.query)
        except Damaged as error:  # no game can go on without these tables
            raise Unavailable from error.__cause__
        return self._journal

    async def _probe(self) -> None:
        await (self._journal or await self._load()).write([])

    async def _commit(self, batch: list[Append]) -> Sequence[Verdict]:
        writer = self._journal or await self._load()
        try:
            await writer.shorten(self._live)
            if any(map(_CHANGE, batch)):
                return await self._commit_with_changes(writer, batch)
            stored = self._accepted(batch, {})
            await writer.write(stored.values())  # one statement needs no transaction around it
            return self._remember(batch, stored)
        except Locked:
            raise
        except Exception as error:
            self._journal = None
            if isinstance(error, Damaged):  # no game can go on without the journal
                raise Unavailable from error.__cause__
            raise

    async def _commit_with_changes(
        self, writer: JournalWriter, batch: list[Append]
    ) -> Sequence[Verdict]:
        filed: dict[str, Append] = {}
        try:
            async with self._connection.transaction():
                for append in filter(_CHANGE, batch):
                    if append.game not in filed and await self._file(append):
                        filed[append.game] = append
                stored = self._accepted(batch, filed)
                await writer.write(filter(_goes_on, stored.values()))
        except Damaged as error:
            if len(batch) > 1:  # find the ones that touch the damage, and let the others through
                return [verdict for append in batch for verdict in await self._commit([append])]
            if filed:  # so it is the journal
                raise
            return [self._cannot_file(batch[0].game, error)]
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

    async def _file(self, append: Append) -> bool:
        """Carry out an append's change. False, and nothing is written, if it has lost a race."""
        if not _follows(append, log := self._live.get(append.game)):
            return False
        sql, date = self._connection.query, self._clock.date()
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

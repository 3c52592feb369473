"""With one server, sequence numbers are checked in memory, where the live logs are kept too."""

import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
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
from battleship.store.sqlite.connection import Connection
from battleship.store.sqlite.journal import JournalWriter, LiveLog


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

    async def _load(self) -> None:
        try:
            async with self._connection.transaction("DEFERRED"):
                self._live = journal.read_logs(self._connection.db)
                self._journal = JournalWriter(self._connection.db)
        except Damaged as error:  # no game can go on without these tables
            raise Unavailable from error.__cause__

    async def _probe(self) -> None:
        if not self._journal:
            await self._load()
        await self._commit([])

    async def _commit(self, batch: list[Append]) -> Sequence[Verdict]:
        try:
            return await self._commit_together(batch)
        except Damaged as error:
            if not (self._journal and batch):
                raise Unavailable from error.__cause__
            if len(batch) > 1:  # find the ones that touch the damage, and let the others through
                return [verdict for append in batch for verdict in await self._commit([append])]
            return [self._cannot_file(batch[0].game, error)]

    async def _commit_together(self, batch: list[Append]) -> Sequence[Verdict]:
        verdicts, entries = [], []
        async with self._connection.transaction():
            if (writer := self._journal) is None:  # a commit failed while this waited for the lock
                raise Unavailable
            filed: dict[str, Append] = {}
            for append in [append for append in batch if append.change]:
                if append.game not in filed and await self._file(append):
                    filed[append.game] = append
            self._journal = None  # from here, memory is ahead of the disk
            for game, append in filed.items():
                if isinstance(append.change, Listing):
                    self._live.setdefault(game, LiveLog("", 0))
                else:
                    self._live.pop(game, None)
            for append in batch:
                game, seq = append.game, append.seq
                log = self._live.get(game)
                if game in filed:
                    stored = filed[game] is append
                else:
                    stored = log is not None and log.seq == seq and not append.change
                if stored and log:
                    lines = append.lines
                    log.text, log.due = append.whole or log.text + lines, append.due
                    log.seq += lines.count("\n")
                    entries.append(journal.entry(game, seq, lines))
                verdicts.append(Verdict.STORED if stored else Verdict.CONFLICT)
            writer.write(self._connection.db, entries, self._live)
        self._journal = writer
        return verdicts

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


def _follows(append: Append, log: LiveLog | None) -> bool:
    if log is None:
        return append.seq == 0 and not isinstance(append.change, Unreadable)
    return append.seq == log.seq or isinstance(append.change, Unreadable)

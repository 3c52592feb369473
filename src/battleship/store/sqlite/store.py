"""With one server, running games are kept in memory too, and their appends are checked there."""

import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from battleship.store import journal, live, schema
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.journal import JournalWriter, LiveLog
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
    checked,
)
from battleship.store.sqlite import file
from battleship.store.sqlite.connection import Connection
from battleship.store.sqlite.statements import Locked


class _Refused(Exception):
    def __init__(self, append: Append, verdict: Verdict) -> None:
        self.append, self.verdict = append, verdict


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
                await self.query("SELECT 1 FROM live NOT INDEXED LIMIT 1")  # no game goes without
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
        resting = await live.awake(self.query, now := self._clock.now())
        return [game for game, log in self._live.items() if log.due <= now] + resting

    async def damage(self) -> Sequence[str]:
        rows = await self.query("PRAGMA integrity_check")
        return [line for (found,) in rows for line in found.splitlines() if found != "ok"]

    async def live_logs(self) -> Mapping[str, str]:
        with self._connection.snapshot() as db:
            return {game: log.text for game, log in journal.read_logs(db, "TRUE").items()}

    async def read_live(self, game: str) -> str | None:
        if self._serving and not self._journal:
            self._load()
        if log := self._live.get(game):
            return log.text
        rows = await self.query("SELECT CAST(log AS TEXT), seq FROM live WHERE game = $1", game)
        return checked(*rows[0]) if rows else None

    def _load(self) -> JournalWriter:
        try:
            with self._connection.snapshot() as db:
                self._live, self._journal = journal.read_logs(db, "wake = 0"), JournalWriter(db)
        except Damaged as error:  # no game can go on without these tables
            raise Unavailable from error.__cause__
        return self._journal

    async def _probe(self) -> None:
        async with self._connection.writer.transaction() as sql:
            await (self._journal or self._load()).write(sql, [])

    async def _commit(self, batch: list[Append]) -> Sequence[Verdict]:
        refused: dict[int, Verdict] = {}
        left = batch
        while True:
            try:
                stored = await self._write(left)
                break
            except _Refused as refusal:  # rare, and so cheaper than a savepoint for each
                refused[id(refusal.append)] = refusal.verdict
                left = [append for append in left if append is not refusal.append]
        self._remember(stored)
        if len(stored) == len(batch):
            return [Verdict.STORED] * len(batch)
        return [
            Verdict.STORED if stored.get(a.game) is a else refused.get(id(a), Verdict.CONFLICT)
            for a in batch
        ]

    async def _write(self, batch: list[Append]) -> dict[str, Append]:
        """Returns what was stored: for each game, the first append that follows its log."""
        writer = self._journal or self._load()
        stored: dict[str, Append] = {}
        for append in batch:
            log = self._live.get(append.game)
            follows = log.seq == append.seq if log else append.change  # which checks its row
            if follows or isinstance(append.change, Unreadable):
                stored.setdefault(append.game, append)
        moves = [append for append in stored.values() if not append.change]
        try:
            async with self._connection.writer.transaction() as sql:
                for append in stored.values():
                    if append.change:
                        await self._file(sql, append)
                if moves:
                    await writer.shorten(sql, self._live)
                    await writer.write(sql, moves)
        except (Locked, _Refused):
            raise
        except BaseException as error:
            self._journal = None
            if isinstance(error, Damaged):  # no game can go on without the journal
                raise Unavailable from error.__cause__
            raise
        return stored

    async def _file(self, sql: Sql, append: Append) -> None:
        seq = log.filed if (log := self._live.get(append.game)) else append.seq
        try:
            await live.apply_change(sql, append, seq, self._clock.date())
        except live.LostRace:
            raise _Refused(append, Verdict.CONFLICT) from None
        except Damaged as error:
            bound = str(error.__cause__) == "UNIQUE constraint failed: seats.player"
            verdict = Verdict.CONFLICT if bound else self._cannot_file(append.game, error)
            raise _Refused(append, verdict) from None

    def _remember(self, stored: Mapping[str, Append]) -> None:
        """Bring the logs in memory up to what has been committed."""
        for game, append in stored.items():
            change, seq = append.change, append.seq + append.lines.count("\n")
            if change is None:
                log = self._live[game]
                log.text, log.seq, log.due = (
                    append.whole or log.text + append.lines,
                    seq,
                    append.due,
                )
            elif isinstance(change, Listing) and not change.rests:
                self._live[game] = LiveLog(append.whole, seq, seq, append.due)
            else:
                self._live.pop(game, None)

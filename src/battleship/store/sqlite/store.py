"""With one server, running games are kept in memory too, and their appends are checked there."""

import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from battleship.store import journal, live, schema
from battleship.store.base import Refusals, Store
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

_BEING_FILED = -1
"""No move follows a log with this `seq`."""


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
        self._uncommitted: Sequence[Append] = ()
        """These are in `_live` already."""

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
            lines = (a.lines for a in self._uncommitted if a.game == game and a.whole is log.text)
            return log.text.removesuffix(next(lines, ""))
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
            await (self._journal or self._load()).write(sql, [], self._live)

    async def _commit(self, moves: list[Append], filings: list[Append]) -> Refusals:
        writer = self._journal or self._load()
        refused: Refusals = {}
        filed: dict[str, Append] = {}
        for append in filings:  # with no log in memory, the game's row decides
            log = self._live.get(append.game)
            follows = not log or log.seq == append.seq or isinstance(append.change, Unreadable)
            if not follows or filed.setdefault(append.game, append) is not append:
                refused[append] = Verdict.CONFLICT
        while True:
            try:
                refused |= dict.fromkeys(await self._write(writer, moves, filed), Verdict.CONFLICT)
                break
            except _Refused as refusal:  # rare, and so cheaper than a savepoint for each
                refused[filed.pop(refusal.append.game)] = refusal.verdict
        for game, append in filed.items():
            if isinstance(append.change, Listing) and not append.change.rests:
                seq = append.seq + append.lines.count("\n")
                self._live[game] = LiveLog(append.whole, seq, seq, append.due)
            else:
                self._live.pop(game, None)
        return refused

    async def _write(
        self, writer: JournalWriter, moves: list[Append], filed: Mapping[str, Append]
    ) -> Sequence[Append]:
        """Returns the moves that do not follow their logs."""
        try:
            async with self._connection.writer.transaction() as sql:
                for append in filed.values():
                    await self._file(sql, append)
                if not moves:
                    return ()
                await writer.shorten(sql, self._live)
                for game in filed.keys() & self._live.keys():
                    self._live[game].seq = _BEING_FILED
                self._uncommitted = moves
                return await writer.write(sql, moves, self._live)
        except (Locked, _Refused):
            raise
        except BaseException as error:
            self._journal = None
            if isinstance(error, Damaged):  # no game can go on without the journal
                raise Unavailable from error.__cause__
            raise
        finally:
            self._uncommitted = ()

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

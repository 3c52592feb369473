"""The default store: one file, one server.

With one writer, sequence numbers are checked in memory. All the moves of a tick become one row of
`journal`; now and then the journal is folded into `live.log`. So a live game's log on disk is its
`live.log` and then its part of the journal.

Nothing here suspends, so no other task can slip a statement into an open transaction.
"""

import sqlite3
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from battleship.store import live, sqlite_file
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import (
    STORED,
    Append,
    Durability,
    Listing,
    Sql,
    Unavailable,
    Unusable,
    Verdict,
)

_CHANGE = attrgetter("change")
_BETWEEN_APPENDS = "\f"
# Folding rewrites every live log, so the journal may first grow to about their size.
_JOURNAL_AT_LEAST = 1 << 20
_JOURNAL_A_GAME = 2 << 10


@dataclass(slots=True)
class _LiveLog:
    text: str
    seq: int = 0
    due: int = 0
    dead_hosts: Collection[str] = ()


class SqliteStore(Store):
    def __init__(self, path: Path, serving: bool, durability: Durability, clock: Clock) -> None:
        super().__init__(serving, clock)
        self._path = path.expanduser()
        self.label = str(self._path)
        self._durability = durability
        self._held = ExitStack()
        self._live: dict[str, _LiveLog] = {}
        self._loaded = False
        self._journal_size = 0

    async def _connect(self) -> None:
        try:
            sqlite_file.inspect(self._path, may_be_new=self._serving)
            if self._serving:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._held.callback(sqlite_file.lock(self._path).release)
            self._db = sqlite_file.connect(self._path, self._durability)
            self._held.callback(self._db.close)
            if self._serving:
                self._held.enter_context(sqlite_file.checkpointing(self._path, self._db))
                self._load()
        except (OSError, sqlite3.Error, Unavailable) as error:
            cause = error.strerror if isinstance(error, OSError) else error.__cause__ or error
            raise Unusable(f"cannot open {self._path}: {cause}") from None
        self.resumed = self.clock.now()

    async def _disconnect(self) -> None:
        with self._held, suppress(Unavailable):
            if self._loaded:
                self._fold_journal()

    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        try:
            return self._db.execute(statement.replace("$", "?"), values).fetchall()
        except sqlite3.Error as error:
            if not self._serving:
                raise Unavailable(f"cannot use {self.label}: {error}") from error
            self._fall_ill(Unavailable(str(error)))
            raise Unavailable from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        with self._transaction():
            yield self.query

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        try:
            with self._db:
                self._db.execute(f"BEGIN {mode}")
                yield
        except sqlite3.Error as error:
            raise Unavailable from error

    async def neglected(self) -> dict[str, Collection[str]]:
        now = self.clock.now()
        return {game: log.dead_hosts for game, log in self._live.items() if log.due <= now}

    async def behind(self, known: Iterable[tuple[str, int]]) -> Sequence[str]:
        return ()

    def post(self, notice: str) -> None:
        """There is no other server to tell."""

    async def _read_live(self, game: str) -> str | None:
        if self._serving and not self._loaded:
            self._load()
        return log.text if (log := self._live.get(game)) else None

    async def _commit(self, batch: list[Append]) -> Sequence[Verdict]:
        # Memory runs ahead of the disk from here, so a failure means reading the disk again.
        self._loaded = False
        if any(map(_CHANGE, batch)):
            with self._transaction():
                verdicts = [
                    await self._apply_change(append) if append.change else self._advance(append)
                    for append in batch
                ]
                self._write_journal(batch, verdicts)
        else:
            verdicts = list(map(self._advance, batch))
            self._write_journal(batch, verdicts)
        if self._journal_size > max(_JOURNAL_AT_LEAST, _JOURNAL_A_GAME * len(self._live)):
            self._fold_journal()
        self._loaded = True
        return verdicts

    def _advance(self, append: Append) -> Verdict:
        log = self._live.get(append.game)
        if log is None or log.seq != append.seq:
            return Verdict.CONFLICT
        log.text = append.whole or log.text + append.lines
        log.seq += append.lines.count("\n")
        log.due = append.due
        return STORED

    async def _apply_change(self, append: Append) -> Verdict:
        log = self._live.get(append.game)
        if (log.seq if log else 0) != append.seq:
            return Verdict.CONFLICT
        now = self.clock.now()
        self._db.execute("SAVEPOINT change")
        try:
            if log is None:
                await live.open_game(self.query, append.game, now)
            await live.apply_change(self.query, append, now)
        except live.LostRace:
            self._db.execute("ROLLBACK TO change")
            self._db.execute("RELEASE change")
            return Verdict.CONFLICT
        self._db.execute("RELEASE change")
        if isinstance(append.change, Listing):
            self._live.setdefault(append.game, _LiveLog(""))
            return self._advance(append)
        self._live.pop(append.game, None)
        return STORED

    def _write_journal(self, batch: list[Append], verdicts: list[Verdict]) -> None:
        row = _BETWEEN_APPENDS.join(
            [
                f"{append.game} {append.seq} {append.lines}"
                for append, verdict in zip(batch, verdicts, strict=True)
                if verdict is STORED
            ]
        )
        try:
            self._db.execute("INSERT INTO journal (appends) VALUES (?)", (row,))
        except sqlite3.Error as error:
            raise Unavailable from error
        self._journal_size += len(row)

    def _fold_journal(self) -> None:
        """Make `live.log` the whole log of each live game."""
        with self._transaction():
            logs = [(log.text, game) for game, log in self._live.items()]
            self._db.executemany("UPDATE live SET log = ? WHERE game = ?", logs)
            self._db.execute("DELETE FROM journal")
        self._journal_size = 0

    def _load(self) -> None:
        with self._transaction("DEFERRED"):
            logs = {
                game: _LiveLog(text, dead_hosts=tuple(set(hosts.split(",")) - {"", self.host}))
                for game, text, hosts in self._db.execute("SELECT game, log, hosts FROM live")
            }
            rows = [row for (row,) in self._db.execute("SELECT appends FROM journal ORDER BY id")]
        for append in filter(None, _BETWEEN_APPENDS.join(rows).split(_BETWEEN_APPENDS)):
            game, seq, lines = append.split(" ", 2)
            if log := logs.get(game):
                log.text = lines if seq == "0" else log.text + lines
        for log in logs.values():
            log.seq = log.text.count("\n")
        self._live, self._loaded = logs, True
        self._journal_size = sum(map(len, rows))

    async def _probe(self) -> None:
        if not self._loaded:
            self._load()
        self._write_journal([], [])

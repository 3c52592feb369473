"""SQLite's journal: all the appends of one commit as one row, which is far cheaper than a row each.

A running game's log on disk is its `live.log` and then the journal's appends that go beyond it. An
append at sequence number 0 replaces all that came before. That is how the journal is kept short
without a pause: each log is written again whole, a few at a time, and the older rows are deleted.
"""

import logging
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from battleship.store.records import Append, Sql, checked, damage_note

logger = logging.getLogger(__name__)

_BETWEEN_APPENDS = "\f"
# Every live log is written again, so the journal may first grow to about their size.
_AT_LEAST = 1 << 20
_FOR_EACH_GAME = 2 << 10
_LOGS_A_COMMIT = 16
_ROWS_A_COMMIT = 64
_INSERT = "INSERT INTO journal (appends) VALUES ($1)"
_DELETE_SOME = (
    "DELETE FROM journal WHERE id IN (SELECT id FROM journal WHERE id < $1 LIMIT $2) RETURNING 1"
)


@dataclass(slots=True)
class LiveLog:
    text: str
    seq: int
    filed: int
    """The `seq` of its row."""
    due: int = 0


def read_logs(db: sqlite3.Connection, which: str) -> dict[str, LiveLog]:
    """Those of the rows of `live` that meet a condition."""
    rows = db.execute(f"SELECT game, CAST(log AS TEXT), seq FROM live WHERE {which}")
    logs = {game: LiveLog(checked(text, seq), seq, seq) for game, text, seq in rows}
    take_in(logs, db.execute("SELECT CAST(appends AS TEXT) FROM journal ORDER BY id"))
    return logs


def take_in(logs: dict[str, LiveLog], rows: Iterable[Sequence[str]]) -> None:
    """Where a row of the journal is damaged, the logs that have lost something say so."""
    for (row,) in rows:
        for append in filter(None, row.split(_BETWEEN_APPENDS)):
            _take_in(logs, append)


def _take_in(logs: dict[str, LiveLog], append: str) -> None:
    game, spaced, rest = append.partition(" ")
    seq, _, lines = rest.partition(" ")
    if not spaced:  # cut off inside its code
        logger.warning("a row of the journal is cut short at %r", append[:20])
        owners = [code for code in logs if code.startswith(game)]
        game = owners[0] if len(owners) == 1 else ""
    if (log := logs.get(game)) is None:
        return
    whole = lines.endswith("\n") and seq.isdecimal()
    if whole and int(seq) + lines.count("\n") <= log.filed:
        return
    if not whole or seq not in ("0", str(log.seq)):
        lines = damage_note(append)
    elif seq == "0":
        log.text, log.seq = "", 0
    log.text, log.seq = log.text + lines, log.seq + lines.count("\n")


async def fold(sql: Sql, logs: Mapping[str, LiveLog]) -> None:
    """Make `live.log` the whole log of each game."""
    for game, log in logs.items():
        await sql("UPDATE live SET log = $2, seq = $3 WHERE game = $1", game, log.text, log.seq)
    await sql("DELETE FROM journal")


class JournalWriter:
    """If a transaction that it has written in fails, it must be made anew."""

    def __init__(self, db: sqlite3.Connection) -> None:
        [(self._grown,)] = db.execute("SELECT total(length(CAST(appends AS BLOB))) FROM journal")
        self._to_write_again: list[str] = []
        self._stale_below = 0

    async def write(
        self, sql: Sql, appends: Iterable[Append], logs: Mapping[str, LiveLog]
    ) -> list[Append]:
        """Add to the logs the appends that follow them. Returns the others."""
        lines, refused = [], []
        for append in appends:
            log = logs.get(append.game)
            if log and log.seq == append.seq:
                lines.append(f"{append.game} {append.seq} {append.lines}")
                log.text, log.due = append.whole, append.due
                log.seq += append.lines.count("\n")
            else:
                refused.append(append)
        await sql(_INSERT, row := _BETWEEN_APPENDS.join(lines))
        self._grown += len(row)
        return refused

    async def shorten(self, sql: Sql, logs: Mapping[str, LiveLog]) -> None:
        """Take one small step, if the journal is long. `logs` are as it has them so far."""
        if self._to_write_again:
            some = [game for game in self._to_write_again[-_LOGS_A_COMMIT:] if game in logs]
            row = _BETWEEN_APPENDS.join([f"{game} 0 {logs[game].text}" for game in some])
            await sql(_INSERT, row)
            del self._to_write_again[-_LOGS_A_COMMIT:]
        elif self._stale_below:
            deleted = await sql(_DELETE_SOME, self._stale_below, _ROWS_A_COMMIT)
            if len(deleted) < _ROWS_A_COMMIT:
                self._stale_below = 0
        elif self._grown > _AT_LEAST and self._grown > _FOR_EACH_GAME * len(logs):
            # The last row stays, so that its number is not given out again.
            [(self._stale_below,)] = await sql("SELECT max(id) FROM journal")
            self._to_write_again, self._grown = list(logs), 0

"""The journal: all the appends of one commit as one row, which is far cheaper than a row each.

A live game's log on disk is its `live.log` and then its appends in the journal. An append at
sequence number 0 replaces all that came before. That is how the journal is kept short without a
pause: each live log is written again whole, a few at a commit, and then the older rows are deleted.
"""

import logging
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

from battleship.store.records import damage_note

logger = logging.getLogger(__name__)

_BETWEEN_APPENDS = "\f"
# Every live log is written again, so the journal may first grow to about their size.
_AT_LEAST = 1 << 20
_FOR_EACH_GAME = 2 << 10
_LOGS_A_COMMIT = 16
_ROWS_A_COMMIT = 64


@dataclass(slots=True)
class LiveLog:
    text: str
    seq: int
    due: int = 0


def read_logs(db: sqlite3.Connection) -> dict[str, LiveLog]:
    """Where a row is damaged, the logs that have lost something say so."""
    logs = {
        game: LiveLog(text, text.count("\n"))
        for game, text in db.execute("SELECT game, CAST(log AS TEXT) FROM live")
    }
    for (row,) in db.execute("SELECT CAST(appends AS TEXT) FROM journal ORDER BY id"):
        for append in filter(None, row.split(_BETWEEN_APPENDS)):
            _take_in(logs, append)
    return logs


def _take_in(logs: dict[str, LiveLog], append: str) -> None:
    game, spaced, rest = append.partition(" ")
    seq, _, lines = rest.partition(" ")
    if not spaced:  # cut off inside its code
        logger.warning("a row of the journal is cut short at %r", append[:20])
        owners = [code for code in logs if code.startswith(game)]
        game = owners[0] if len(owners) == 1 else ""
    if (log := logs.get(game)) is None:
        return
    if not lines.endswith("\n") or seq not in ("0", str(log.seq)):
        lines = damage_note(append)
    elif seq == "0":
        log = LiveLog("", 0)
    logs[game] = LiveLog(log.text + lines, log.seq + lines.count("\n"))


def fold(db: sqlite3.Connection, logs: Mapping[str, LiveLog]) -> None:
    """Make `live.log` the whole log of each live game."""
    db.executemany(
        "UPDATE live SET log = ? WHERE game = ?", ((log.text, game) for game, log in logs.items())
    )
    db.execute("DELETE FROM journal")


def entry(game: str, seq: int, lines: str) -> str:
    return f"{game} {seq} {lines}"


class JournalWriter:
    """Make a new one after a transaction that has failed."""

    def __init__(self, db: sqlite3.Connection) -> None:
        [(self._grown,)] = db.execute("SELECT total(length(CAST(appends AS BLOB))) FROM journal")
        self._to_write_again: list[str] = []
        self._stale_below = 0

    def write(
        self, db: sqlite3.Connection, entries: list[str], logs: Mapping[str, LiveLog]
    ) -> None:
        """`logs` already have these entries in them."""
        self._grown += sum(map(len, entries))
        if self._to_write_again:
            some = self._to_write_again[-_LOGS_A_COMMIT:]
            del self._to_write_again[-_LOGS_A_COMMIT:]
            entries = entries + [entry(game, 0, logs[game].text) for game in some if game in logs]
        elif self._stale_below:
            self._delete_stale_rows(db)
        row = db.execute(
            "INSERT INTO journal (appends) VALUES (?)", (_BETWEEN_APPENDS.join(entries),)
        )
        if not self._stale_below and self._grown > max(_AT_LEAST, _FOR_EACH_GAME * len(logs)):
            self._to_write_again, self._stale_below, self._grown = list(logs), row.lastrowid or 0, 0

    def _delete_stale_rows(self, db: sqlite3.Connection) -> None:
        deleted = db.execute(
            "DELETE FROM journal WHERE id IN (SELECT id FROM journal WHERE id < ? LIMIT ?)",
            (self._stale_below, _ROWS_A_COMMIT),
        )
        if deleted.rowcount < _ROWS_A_COMMIT:
            self._stale_below = 0

"""A league's results, in a SQLite file of their own. Every change is committed at once.

The games' logs are in `games.db`, which is an ordinary database of games. The two files share no
transaction, so a game counts only once it is in this one too.
"""

import json
import re
import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path

from battleship.ai import LEVELS
from battleship.arena.bots.faults import Fault, FaultKind
from battleship.arena.bots.folders import fingerprint
from battleship.arena.bots.specs import name_from, unused_name
from battleship.arena.league.entries import Checked, Entry
from battleship.arena.league.settings import Settings
from battleship.arena.play.records import GameResult, SeatResult, Timing
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import printable
from battleship.protocol.names import name_key

OUTPUT_AN_ENTRY = 500_000
"""Characters of debug output, after which no more is kept."""

_VERSION = 2
_ADDED_IN_2 = (
    "ALTER TABLE entries ADD stopped TEXT",
    "ALTER TABLE entries ADD checks TEXT NOT NULL DEFAULT '[]'",
    """CREATE TABLE fleets ( -- one for each entry and secret fleet
        entry TEXT NOT NULL,
        number INTEGER NOT NULL,
        shots INTEGER NOT NULL,
        forfeit TEXT,
        what TEXT,
        PRIMARY KEY (entry, number)
    )""",
)
_TABLES = f"""
BEGIN;
CREATE TABLE settings (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE entries (
    key TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    player TEXT NOT NULL,
    built INTEGER NOT NULL DEFAULT 0,
    build_log TEXT NOT NULL DEFAULT '',
    withdrawn TEXT
);
CREATE TABLE seats ( -- two for each game
    id INTEGER PRIMARY KEY,
    entry TEXT NOT NULL,
    opponent TEXT NOT NULL,
    number INTEGER NOT NULL,
    code TEXT NOT NULL,
    won INTEGER NOT NULL,
    forfeit TEXT,
    details TEXT NOT NULL,
    output TEXT NOT NULL,
    UNIQUE (entry, opponent, number)
);
{";".join(_ADDED_IN_2)};
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_WRAP_OF_1 = (
    "bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /run --tmpfs {entries} --tmpfs {out} "
    "--bind {dir} {dir} --unshare-all --cap-drop ALL --die-with-parent"
)
_FROM_1 = "1:"
"""Begins a fingerprint that was taken when less was litter."""
_LITTER_OF_1 = re.compile(
    r"(^|/)(\.git|\.idea|\.vscode|__pycache__|__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*)$"
)


@dataclass(frozen=True, slots=True)
class Score:
    """Of one entry against another."""

    games: int = 0
    wins: int = 0
    forfeits: int = 0


@dataclass(frozen=True, slots=True)
class Played:
    """One game, as one of its entries saw it."""

    opponent: str
    number: int
    """Among the games of this pair, from 1."""
    code: str
    seat: SeatResult


@contextmanager
def open_results(path: Path) -> Iterator["Results"]:
    try:
        with closing(sqlite3.connect(path)) as db:
            [(version,)] = db.execute("PRAGMA user_version")
            if version > _VERSION:
                raise BattleshipError(printable(f"{path} was written by a newer battleship"))
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            if not version:
                db.executescript(_TABLES)
            elif version == 1:
                _migrate_from_1(db)
            yield Results(db)
    except sqlite3.Error as error:
        raise BattleshipError(printable(f"cannot use {path}: {error}")) from None


def _migrate_from_1(db: sqlite3.Connection) -> None:
    """Its pages showed the seed, and the wrapper in its manual confines less than the default."""
    with db:
        db.execute("BEGIN")
        for statement in _ADDED_IN_2:
            db.execute(statement)
        db.execute("UPDATE entries SET version = ? || version WHERE version > ''", [_FROM_1])
        if settings := Results(db).settings():
            if " ".join(settings.wrap).replace(" --share-net", "") == _WRAP_OF_1:
                settings = replace(settings, wrap=())
            # It was finished without marks, so it gets them only on request.
            settings = replace(settings, fleets=0, fleets_salt=secrets.token_hex(16))
            db.execute("UPDATE settings SET json = ?", [settings.salted().to_json()])
        db.execute("DROP TABLE discarded")
        db.execute("PRAGMA user_version = 2")


class Results:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._output: Counter[str] = Counter()
        self._measure_output()

    def _measure_output(self) -> None:
        sizes = self._db.execute("SELECT entry, sum(length(output)) FROM seats GROUP BY entry")
        self._output = Counter(dict(sizes))

    def settings(self) -> Settings | None:
        row = self._db.execute("SELECT json FROM settings").fetchone()
        return Settings.from_json(row[0]) if row else None

    def save_settings(self, settings: Settings) -> None:
        with self._db:
            self._db.execute("REPLACE INTO settings VALUES (1, ?)", [settings.to_json()])

    def has_games(self) -> bool:
        return (
            self._db.execute("SELECT 1 FROM seats UNION ALL SELECT 1 FROM fleets").fetchone()
            is not None
        )

    def failing(self) -> list[str]:
        """The keys of those that are withdrawn, or whose marks have suffered from a forfeit."""
        rows = self._db.execute(
            "SELECT key FROM entries WHERE withdrawn > '' OR stopped > ''"
            " UNION SELECT entry FROM fleets WHERE forfeit > ''"
        )
        return [key for (key,) in rows]

    def has_changed(self, entry: Entry) -> bool:
        """Whether it was entered before, with other files."""
        row = self._db.execute("SELECT version FROM entries WHERE key = ?", [entry.key]).fetchone()
        if not row or not entry.version or not entry.handed_in:
            return False
        with suppress(Malformed), self._db as db:
            if row[0].startswith(_FROM_1) and row[0] == _FROM_1 + fingerprint(
                entry.handed_in, _LITTER_OF_1.search
            ):
                db.execute(
                    "UPDATE entries SET version = ? WHERE key = ?", (entry.version, entry.key)
                )
                return False
        return bool(row[0] != entry.version)

    def forget(self, key: str) -> None:
        """An entry and all its games."""
        with self._db as db:
            db.execute("DELETE FROM seats WHERE ? IN (entry, opponent)", [key])
            db.execute("DELETE FROM fleets WHERE entry = ?", [key])
            db.execute("DELETE FROM entries WHERE key = ?", [key])
        self._measure_output()

    def enter(self, entry: Entry) -> None:
        """Fill in what is known of it from earlier runs, or else store it as new."""
        select = (
            "SELECT player, built, build_log, withdrawn, stopped, checks FROM entries WHERE key = ?"
        )
        if row := self._db.execute(select, [entry.key]).fetchone():
            entry.player, entry.built, entry.build_log = row[0], bool(row[1]), row[2]
            entry.withdrawn = entry.withdrawn or row[3]
            entry.stopped = entry.stopped or row[4]
            entry.checks = [Checked(*check) for check in json.loads(row[5])]
            return
        players = self._db.execute("SELECT player FROM entries")
        taken = {*LEVELS, *(name_key(player) for (player,) in players)}
        entry.player = entry.player or unused_name(
            name_from(entry.bot.name if entry.bot else entry.student), taken
        )
        with self._db as db:
            insert = "INSERT INTO entries (key, version, player) VALUES (?, ?, ?)"
            db.execute(insert, (entry.key, entry.version, entry.player))

    def update(self, entry: Entry) -> None:
        checks = json.dumps([astuple(check) for check in entry.checks])
        with self._db as db:
            db.execute(
                "UPDATE entries SET built = ?, build_log = ?, withdrawn = ?, stopped = ?,"
                " checks = ? WHERE key = ?",
                (entry.built, entry.build_log, entry.withdrawn, entry.stopped, checks, entry.key),
            )

    def add_fleet(self, entry: Entry, number: int, shots: int, forfeit: Fault | None) -> None:
        """Of a fault, nothing is kept that the bot was sent or has printed."""
        fault = (forfeit.kind, forfeit.what) if forfeit else (None, None)
        with self._db as db:
            db.execute(
                "INSERT INTO fleets VALUES (?, ?, ?, ?, ?)", (entry.key, number, shots, *fault)
            )

    def shots(self, entry: Entry, fleets: int) -> list[tuple[int, Fault | None]]:
        """For each of the first `fleets` that it has shot at, with any forfeit."""
        select = "SELECT shots, forfeit, what FROM fleets WHERE entry = ? AND number <= ?"
        return [
            (shots, Fault(FaultKind(kind), what, forfeit=True) if kind else None)
            for shots, kind, what in self._db.execute(
                f"{select} ORDER BY number", (entry.key, fleets)
            )
        ]

    def missing_fleets(self, entry: Entry, fleets: int) -> list[int]:
        rows = self._db.execute("SELECT number FROM fleets WHERE entry = ?", [entry.key])
        return _missing(rows, fleets)

    def all_codes(self) -> set[str]:
        return {code for (code,) in self._db.execute("SELECT code FROM seats")}

    def add(self, game: GameResult, keys: Sequence[str], code: str) -> None:
        """`keys` are those of the entries in its two seats."""
        with self._db as db:
            for seat, key, opponent in zip(game.seats, keys, reversed(keys), strict=True):
                output = seat.output if self._output[key] < OUTPUT_AN_ENTRY else ""
                self._output[key] += len(output)
                forfeit = seat.forfeit and seat.forfeit.kind
                db.execute(
                    "INSERT INTO seats VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (key, opponent, game.number, code, seat.won, forfeit, _details(seat), output),
                )

    def missing(self, one: Entry, other: Entry, games: int) -> list[int]:
        """The numbers of this pair's games that are still to be played."""
        select = "SELECT number FROM seats WHERE entry = ? AND opponent = ?"
        return _missing(self._db.execute(select, (one.key, other.key)), games)

    def codes(self, one: Entry, other: Entry) -> list[str]:
        """Of this pair's games, in the order played."""
        select = "SELECT code FROM seats WHERE entry = ? AND opponent = ? ORDER BY id"
        return [code for (code,) in self._db.execute(select, (one.key, other.key))]

    def forfeits(self, entry: Entry) -> Iterator[str | None]:
        """For each of its games in the order played, the kind of fault that lost it, if any."""
        select = "SELECT forfeit FROM seats WHERE entry = ? ORDER BY id"
        return (kind for (kind,) in self._db.execute(select, [entry.key]))

    def scores(self, games: int) -> dict[tuple[str, str], Score]:
        """By the keys of an entry and its opponent, over the first `games` of each pair."""
        rows = self._db.execute(
            "SELECT entry, opponent, count(*), sum(won), count(forfeit) FROM seats"
            " WHERE number <= ? GROUP BY entry, opponent",
            [games],
        )
        return {(key, opponent): Score(*counts) for key, opponent, *counts in rows}

    def games_of(self, entry: Entry, games: int) -> Iterator[Played]:
        """In the order played."""
        rows = self._db.execute(
            "SELECT opponent, number, code, won, details, output FROM seats"
            " WHERE id IN (SELECT id FROM seats WHERE entry = ? AND number <= ?) ORDER BY id",
            (entry.key, games),
        )
        for opponent, number, code, won, details, output in rows:
            fleet, shots, timing, faults = json.loads(details)
            seat = SeatResult(entry.player, bool(won), Timing(*timing), output=output)
            seat.fleet, seat.shots, seat.faults = fleet, shots, [Fault(**each) for each in faults]
            yield Played(opponent, number, code, seat)


def _missing(rows: Iterable[tuple[int]], count: int) -> list[int]:
    played = {number for (number,) in rows}
    return [number for number in range(1, count + 1) if number not in played]


def _details(seat: SeatResult) -> str:
    faults = [asdict(fault) for fault in seat.faults]
    return json.dumps([seat.fleet, seat.shots, astuple(seat.timing), faults], separators=(",", ":"))

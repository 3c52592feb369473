"""The rows of games under way. The SQL suits both databases.

A game *rests* unless it is live and its clocks are running, or a seat depends on a connection. Its
`wake` is then its `due`, and indexed, so that any number of resting games cost a server nothing.
Otherwise `wake` is 0, and a move touches only the log.
"""

from collections.abc import Sequence
from dataclasses import replace

from battleship.core.events import Reason
from battleship.store import history, nudges, ratings, seats
from battleship.store.records import (
    Append,
    Ending,
    Listing,
    Sql,
    Standing,
    Unreadable,
    placeholders,
)

_MOST_WOKEN = 200
_COLUMNS = ("log", "seq", "due", "wake", "public", "started", "names", "rules", "hosts")
_NAMES = ", ".join(_COLUMNS)
_INSERT = (
    f"INSERT INTO live (game, opened, {_NAMES}, claim, lane)"
    f" VALUES ($1, $2, {placeholders(_COLUMNS, 3)}, $12, $13) ON CONFLICT DO NOTHING"
    " RETURNING (SELECT 1 FROM games WHERE code = $1)"
)
_UPDATE = (
    f"UPDATE live SET ({_NAMES}) = ({placeholders(_COLUMNS, 3)}),"
    " claim = CASE WHEN $8 = 0 THEN claim END WHERE game = $1 AND seq = $2"
)
_DELETE = "DELETE FROM live WHERE game = $1 AND seq = $2"


class LostRace(Exception):
    """Roll this append back: its verdict is CONFLICT."""


async def apply_change(sql: Sql, append: Append, seq: int, now: int, returning: str = "1") -> None:
    """`seq` is what the game's row must have. A code is never used twice."""
    game, change = append.game, append.change
    if isinstance(change, Unreadable):
        change = await _aborted(sql, game, change.log)
    elif append.seq == 0:
        listing = change if isinstance(change, Listing) else Listing(False, False, (), "")
        made = await sql(
            _INSERT, game, now, *_values(append, listing), *(append.claim or (None, 0))
        )
        if not made or made[0][0]:
            raise LostRace
        if listing is not change:
            await sql("DELETE FROM live WHERE game = $1", game)
    else:
        values = _values(append, change) if isinstance(change, Listing) else ()
        statement = f"{_UPDATE if values else _DELETE} RETURNING over_limit, {returning}"
        if not (rows := await sql(statement, game, seq, *values)):
            raise LostRace
        if rows[0][0] and isinstance(change, Ending):
            change = replace(change, rated=False)
    if append.counted:
        await ratings.count_game(sql, game, *append.counted, now)
    await seats.write(sql, append.seats)
    await nudges.write(sql, append.seats)
    if isinstance(change, Ending):
        await history.file_game(sql, game, change, now)


def _values(append: Append, listing: Listing) -> Sequence[object]:
    return (
        append.whole,
        append.seq + append.lines.count("\n"),
        append.due,
        max(append.due, 1) if listing.rests else 0,
        int(listing.public),
        int(listing.started),
        ",".join(listing.names),
        listing.rules,
        ",".join(listing.hosts),
    )


async def _aborted(sql: Sql, game: str, log: str) -> Ending:
    """With no log to go by, the game's rows say who played it."""
    rows = await sql("DELETE FROM live WHERE game = $1 RETURNING names, rules, public", game)
    if not rows:
        raise LostRace
    [(names, rules, public)] = rows
    await sql("DELETE FROM seats WHERE game = $1 AND state = 'invited'", game)
    players = await sql(
        "UPDATE seats SET state = 'ended', who = NULL, reason = $2, bound = 0, seq = seq + 1"
        " WHERE game = $1 RETURNING player",
        *(game, str(Reason.ABORTED)),
    )
    standings = [Standing(key, won=False, shots=0, hits=0) for (key,) in players]
    return Ending(
        log, names.split(","), rules, None, Reason.ABORTED, standings, public=bool(public)
    )


async def holders(sql: Sql, claim: str) -> dict[int, str]:
    """By lane, the games that hold a claim of this name. Oldest first."""
    rows = await sql("SELECT lane, game FROM live WHERE claim = $1 ORDER BY opened, game", claim)
    return {row[0]: row[1] for row in rows}


async def awake(sql: Sql, now: int) -> list[str]:
    """Resting games that are past their `due`."""
    select = "SELECT game FROM live WHERE wake > 0 AND wake <= $1 ORDER BY wake LIMIT $2"
    return [game for (game,) in await sql(select, now, _MOST_WOKEN)]


async def listings(sql: Sql, limit: int) -> dict[str, Listing]:
    rows = await sql(
        "SELECT game, started, names, rules FROM live WHERE public = 1"
        " ORDER BY started, opened DESC, game LIMIT $1",
        limit,
    )
    return {
        game: Listing(True, bool(started), names.split(","), rules)
        for game, started, names, rules in rows
    }

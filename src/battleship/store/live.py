"""The rows of games under way, other than their logs. The SQL suits both databases."""

from battleship.core.events import Reason
from battleship.store import history, notes
from battleship.store.records import (
    Append,
    Deserted,
    Ending,
    Listing,
    Note,
    Sql,
    Standing,
    Unreadable,
    seat_claim,
)


class LostRace(Exception):
    """Roll this append back: its verdict is CONFLICT."""


async def open_game(sql: Sql, game: str, now: int) -> None:
    """Make the empty row that a first append goes to. A code is never used twice."""
    insert = "INSERT INTO live (game, opened) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1"
    # In this order, so that a game which another server is filing just now is seen by one of them.
    if not await sql(insert, game, now) or await sql("SELECT 1 FROM games WHERE code = $1", game):
        raise LostRace


async def apply_change(sql: Sql, append: Append, now: int) -> None:
    game, change = append.game, append.change
    if isinstance(change, Unreadable):
        change = await _aborted(sql, game, change.log)
    await sql("DELETE FROM claims WHERE game = $1", game)
    if isinstance(change, Listing):
        await _relist(sql, game, change)
        return
    await sql("DELETE FROM live WHERE game = $1", game)
    if isinstance(change, Ending):
        await history.file_game(sql, game, change, now)
        await notes.add(sql, [Note(key, game, "missed") for key in change.missed_by], now)
    elif isinstance(change, Deserted):
        await notes.add(
            sql, [Note(key, game, change.reason, change.by) for key in change.tell], now
        )


async def _aborted(sql: Sql, game: str, log: str) -> Ending:
    """With no log to go by, the game's row and claims say who played it."""
    [(names, rules, public)] = await sql(
        "SELECT names, rules, public FROM live WHERE game = $1", game
    )
    claims = await sql("SELECT claim FROM claims WHERE game = $1", game)
    seat = seat_claim("")
    keys = [claim.removeprefix(seat) for (claim,) in claims if claim.startswith(seat)]
    standings = [Standing(key, won=False, shots=0, hits=0) for key in keys]
    return Ending(
        log, names.split(","), rules, None, Reason.ABORTED, standings, public=bool(public)
    )


async def _relist(sql: Sql, game: str, listing: Listing) -> None:
    for claim in sorted(listing.claims):  # in one order everywhere, so servers cannot deadlock
        if not await sql(
            "INSERT INTO claims (claim, game) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1",
            claim,
            game,
        ):
            raise LostRace
    for key in listing.kept_for:
        await sql("INSERT INTO claims VALUES ($1, $2, $3)", f"kept {game} {key}", game, key)
    await sql(
        "UPDATE live SET public = $2, started = $3, names = $4, rules = $5, hosts = $6"
        " WHERE game = $1",
        game,
        int(listing.public),
        int(listing.started),
        ",".join(listing.names),
        listing.rules,
        ",".join(listing.hosts),
    )
    for key in listing.newly_playing:
        await sql("UPDATE players SET untold = $2 WHERE key = $1", key, game)


async def holder(sql: Sql, claim: str) -> str | None:
    rows = await sql("SELECT game FROM claims WHERE claim = $1", claim)
    return rows[0][0] if rows else None


async def kept_for(sql: Sql, key: str) -> list[str]:
    rows = await sql(
        "SELECT game FROM claims JOIN live USING (game) WHERE player = $1 ORDER BY opened, game",
        key,
    )
    return [game for (game,) in rows]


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

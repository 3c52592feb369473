"""From the claims, notes and `untold` games of schema 2 to the rows of `seats`."""

from contextlib import suppress
from dataclasses import replace

from battleship.core.errors import Malformed
from battleship.core.log import Kind, write_entry
from battleship.core.replay import replay
from battleship.core.seats import DAY
from battleship.store import filing, journal, seats
from battleship.store.history import unpack
from battleship.store.records import Damaged, Sql


async def fold_journal(sql: Sql) -> None:
    """For SQLite, whose rows had no `seq`."""
    rows = await sql("SELECT game, CAST(log AS TEXT) FROM live")
    logs = {game: journal.LiveLog(log, log.count("\n"), 0) for game, log in rows}
    journal.take_in(logs, await sql("SELECT CAST(appends AS TEXT) FROM journal ORDER BY id"))
    await journal.fold(sql, logs)


async def seat_players(sql: Sql) -> None:
    """Every game is left as running and overdue, so the first server files each afresh."""
    await sql("UPDATE live SET due = 0")
    for game, log, seq in await sql("SELECT game, log, seq FROM live ORDER BY opened, game"):
        try:
            match = replay(log)
        except Malformed:  # the server aborts it
            continue
        if match.rules.clock is None and not match.terms.forfeit:  # a slow game waits longer
            opened = replace(match.opened, absence=max(match.opened.absence, DAY))
            first = write_entry(opened, match.opened_at, match.rules.cols)
            rest = log.partition("\n")[2]
            await sql("UPDATE live SET log = $2 WHERE game = $1", game, first + rest)
        await sql("UPDATE alive SET at = $1 WHERE at < $1", match.at)
        await seats.write(sql, filing.rows_of(match, game, seq))
        if match.game is None and match.opened.kind in (Kind.QUICK, Kind.REMATCH):
            claim = filing.claim_of(
                match.opened, [seat.owner for seat in (*match.seats, *match.invited)]
            )
            lanes = await sql("SELECT count(*) FROM live WHERE claim = $1", claim)
            await sql(
                "UPDATE live SET claim = $2, lane = $3 WHERE game = $1", game, claim, lanes[0][0]
            )
    for key, game, packed, ended in await sql(
        "SELECT key, code, log, ended FROM players JOIN games ON code = untold"
    ):
        with suppress(Damaged, Malformed):
            match = replay(log := unpack(game, packed))
            match.changed = tuple(seat for seat in match.seats if seat.key == key)
            rows = filing.rows_of(match, game, log.count("\n")) if match.ended else []
            await seats.write(sql, [row._replace(made=ended) for row in rows])
    await sql(
        "INSERT INTO seats (player, game, made, state, who, reason)"
        " SELECT player, about, made, CASE what WHEN 'finished' THEN what ELSE 'closed' END, who,"
        " what FROM notes WHERE TRUE ON CONFLICT DO NOTHING"
    )

"""The standings as text, and as spreadsheets."""

from collections.abc import Iterator

from battleship.arena.league.settings import Settings
from battleship.arena.league.standings import Row, Standings
from battleship.core.text import counted
from battleship.text.spreadsheets import Value, write_csv
from battleship.text.tables import draw_table


def describe_settings(settings: Settings) -> str:
    """For everybody to read, so without the seed."""
    rules = settings.rules.brief.partition(" clock=")[0]
    games = counted(settings.games, "game")
    return f"{games} a pair, {rules}, {settings.seconds:g} s a shot"


def standings_text(standings: Standings) -> Iterator[str]:
    headings = "", "", "games", "wins", "forfeits", "rating", "95% interval", "gap to the next"
    rows = [
        [
            *_counts(row),
            row.rating and row.rating.value,
            row.rating and f"{row.rating.low} to {row.rating.high}",
            "withdrawn" if row.entry.withdrawn else row.gap,
        ]
        for row in standings.rows
    ]
    yield from draw_table(headings, rows, right=(0, 2, 3, 4, 5, 6))
    if withdrawn := [row.entry for row in standings.rows if row.entry.withdrawn]:
        yield ""
        yield from (f"{entry.name}: {entry.withdrawn}." for entry in withdrawn)


def standings_csv(standings: Standings) -> bytes:
    headings = "place name games wins forfeits rating rating_low rating_high gap withdrawn folder"
    rows = [
        [
            *_counts(row),
            *(row.rating or [None] * 3),
            row.gap,
            row.entry.withdrawn,
            None if row.entry.is_level else row.entry.key,
        ]
        for row in standings.rows
    ]
    return write_csv([headings.split(), *rows])


def cross_table_csv(standings: Standings) -> bytes:
    """How often the entry of each row has beaten that of each column."""
    entries = [row.entry for row in standings.rows]
    rows: list[list[Value]] = [
        [row.entry.name, *(None if e is row.entry else row.against[e.key].wins for e in entries)]
        for row in standings.rows
    ]
    return write_csv([["wins against", *(entry.name for entry in entries)], *rows])


def _counts(row: Row) -> list[Value]:
    return [row.place, row.entry.name, row.games, row.wins, row.forfeits]

"""Writes the report. Each page is one file that needs no other, and no network."""

from collections.abc import Iterator
from heapq import nsmallest
from pathlib import Path
from string import ascii_uppercase

from jinja2 import Environment, PackageLoader, StrictUndefined

from battleship._files import write_atomically
from battleship.arena.league.entries import Entry
from battleship.arena.league.out import Out
from battleship.arena.league.ratings import AVERAGE
from battleship.arena.league.report import tables
from battleship.arena.league.report.profile import OPENING_SHOTS, Profile
from battleship.arena.league.report.replays import replays
from battleship.arena.league.results import Played, Results
from battleship.arena.league.settings import Settings
from battleship.arena.league.standings import Row, Standings
from battleship.core.errors import BattleshipError
from battleship.core.text import counted, printable, printable_lines
from battleship.store.base import Store

_GAMES_OF_THE_FINAL = 50


async def write_report(
    folder: Path, standings: Standings, settings: Settings, results: Results, store: Store, out: Out
) -> None:
    pages = _Pages(folder, standings, settings, results, store)
    out.pages.mkdir(exist_ok=True)
    paths = {out.pages / f"{row.entry.player}.html": row for row in standings.rows}
    for path in set(out.pages.glob("*.html")) - paths.keys():
        path.unlink()
    for path, row in paths.items():
        _write(path, await pages.entry(row))
    if finalists := standings.finalists():
        _write(out.final, await pages.final(*finalists))
    else:
        out.final.unlink(missing_ok=True)
    _write(out.index, pages.index())
    _write(out.standings, tables.standings_csv(standings))
    _write(out.cross_table, tables.cross_table_csv(standings))


def _write(path: Path, data: bytes) -> None:
    try:
        write_atomically(path, [data])
    except OSError as error:
        raise BattleshipError(
            printable(f"cannot write {path}: {error.strerror}. If it is open, close it. ")
            + "The results are kept, so running this again writes the report"
        ) from None


class _Pages:
    def __init__(
        self, folder: Path, standings: Standings, settings: Settings, results: Results, store: Store
    ) -> None:
        self._standings, self._settings = standings, settings
        self._results, self._store = results, store
        self._entries = {row.entry.key: row.entry for row in standings.rows}
        self._templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {"counted": counted, "printable": printable_lines}
        self._templates.globals |= {
            "league": printable(folder.resolve().name),
            "settings": tables.describe_settings(settings),
            "standings": standings,
            "entries": self._entries,
            "AVERAGE": AVERAGE,
            "COLUMNS": ascii_uppercase,
            "OPENING_SHOTS": OPENING_SHOTS,
        }

    def index(self) -> bytes:
        return self._render("index.html")

    async def entry(self, row: Row) -> bytes:
        places = {each.entry.key: each.place for each in self._standings.rows}
        profile = Profile(self._settings.rules, places)
        for played in self._games_of(row.entry):
            profile.add(played)
        losses = await replays(row.entry, profile.losses, self._entries, self._store)
        return self._render("entry.html", row=row, profile=profile, losses=losses)

    async def final(self, one: Row, other: Row) -> bytes:
        met = (game for game in self._games_of(one.entry) if game.opponent == other.entry.key)
        first = nsmallest(_GAMES_OF_THE_FINAL, met, key=lambda game: game.number)
        games = await replays(one.entry, first, self._entries, self._store)
        return self._render("final.html", one=one, other=other, games=games)

    def _games_of(self, entry: Entry) -> Iterator[Played]:
        """Without those against entries whose folders have gone."""
        games = self._results.games_of(entry, self._settings.games)
        return (game for game in games if game.opponent in self._entries)

    def _render(self, template: str, **values: object) -> bytes:
        return self._templates.get_template(template).render(values).encode()

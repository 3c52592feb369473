"""Writes the report. Each page is one file that needs no other, and no network."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZIP_DEFLATED, ZipFile

from jinja2 import Environment, PackageLoader, StrictUndefined

from battleship._files import write_atomically
from battleship.arena.bots.archives import archive_stem
from battleship.arena.league.entries import Entry
from battleship.arena.league.field import Field
from battleship.arena.league.marks import Marked
from battleship.arena.league.ratings import AVERAGE
from battleship.arena.league.report import tables
from battleship.arena.league.report.profile import OPENING_SHOTS, Profile
from battleship.arena.league.report.replays import replays
from battleship.arena.league.results import Played, Results
from battleship.arena.league.settings import Settings
from battleship.arena.league.sheets import Sheet
from battleship.arena.league.standings import Row, Standings
from battleship.core.errors import BattleshipError
from battleship.core.text import counted, printable, printable_lines
from battleship.store.base import Store

_GAMES_OF_THE_FINAL = 50


async def write_report(
    download: Path, standings: Standings, marks: Sequence[Marked], field: Field, store: Store
) -> None:
    out, settings = field.out, field.settings
    pages = _Pages(download, standings, marks, settings, field.results, store)
    out.pages.mkdir(exist_ok=True)
    paths = {out.pages / f"{each.entry.player}.html": each for each in marks}
    for path in set(out.pages.glob("*.html")) - paths.keys():
        path.unlink()
    feedback = BytesIO()
    with ZipFile(feedback, "w", ZIP_DEFLATED) as archive:
        for path, marked in paths.items():
            _write(path, page := await pages.entry(marked))
            archive.writestr(printable(marked.author.page), page)
    _write(out.feedback, feedback.getvalue())
    _write(out.marks, tables.marks_csv(marks, standings))
    if settings.sheet:
        sheet = Sheet(settings.sheet, settings.assignment)
        _write(out.grades, sheet.filled(marks, field.progress.say))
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
        self,
        download: Path,
        standings: Standings,
        marks: Sequence[Marked],
        settings: Settings,
        results: Results,
        store: Store,
    ) -> None:
        self._standings, self._marks, self._settings = standings, marks, settings
        title = download.resolve().name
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
            "league": printable(archive_stem(title) or title),
            "settings": tables.describe_settings(settings),
            "standings": standings,
            "fleets": settings.fleets,
            "AVERAGE": AVERAGE,
            "COLUMNS": ascii_uppercase,
            "OPENING_SHOTS": OPENING_SHOTS,
        }

    def index(self) -> bytes:
        return self._render(
            "index.html", marks=self._marks, remarks=list(tables.remarks(self._marks))
        )

    async def entry(self, marked: Marked) -> bytes:
        [row] = (row for row in self._standings.rows if row.entry is marked.entry)
        names = self._names_for(row.entry)
        places = {each.entry.key: each.place for each in self._standings.rows}
        profile = Profile(self._settings.rules, places)
        for played in self._games_of(row.entry):
            profile.add(played)
        losses = await replays(row.entry, profile.losses, self._entries, names, self._store)
        rows = {each.entry.key: each for each in self._standings.rows if not each.entry.withdrawn}
        return self._render(
            "entry.html",
            row=row,
            marked=marked,
            profile=profile,
            losses=losses,
            names=names,
            named=self._settings.names,
            opponents=[rows[key] for key in names if key in rows and key != row.entry.key],
        )

    def _names_for(self, viewer: Entry) -> dict[str, str]:
        """What each entry is called on that one's page, by key, in the order to list them in."""
        if self._settings.names:
            return {key: entry.name for key, entry in self._entries.items()}
        levels = {key: entry.player for key, entry in self._entries.items() if entry.is_level}
        others = [e for e in self._entries.values() if not e.is_level and e is not viewer]
        others.sort(
            key=lambda other: (bool(other.withdrawn), self._settings.disguise(viewer, other))
        )
        classmates = {other.key: f"classmate {number}" for number, other in enumerate(others, 1)}
        return {viewer.key: viewer.student, **levels, **classmates}

    async def final(self, one: Row, other: Row) -> bytes:
        met = (game for game in self._games_of(one.entry) if game.opponent == other.entry.key)
        first = nsmallest(_GAMES_OF_THE_FINAL, met, key=lambda game: game.number)
        names = {row.entry.key: row.entry.name for row in (one, other)}
        games = await replays(one.entry, first, self._entries, names, self._store)
        return self._render("final.html", one=one, other=other, games=games)

    def _games_of(self, entry: Entry) -> Iterator[Played]:
        """Without those against entries whose folders have gone."""
        games = self._results.games_of(entry, self._settings.games)
        return (game for game in games if game.opponent in self._entries)

    def _render(self, template: str, **values: object) -> bytes:
        return self._templates.get_template(template).render(values).encode()

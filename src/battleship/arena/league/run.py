"""One run of a league, from reading the entries to writing the report."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from battleship.arena.league.entries import Entry, entry_folders, read_entries
from battleship.arena.league.games import Games
from battleship.arena.league.out import Out
from battleship.arena.league.report.files import write_report
from battleship.arena.league.results import Results, open_results
from battleship.arena.league.settings import Settings
from battleship.arena.league.standings import Standings
from battleship.arena.league.starting import start_pool
from battleship.arena.play.pool import default_jobs, is_interrupted
from battleship.arena.reports.progress import ProgressBar
from battleship.core.errors import BattleshipError
from battleship.core.text import quote
from battleship.protocol.names import name_key
from battleship.store.opening import beside_any_server


@dataclass(frozen=True, slots=True)
class Outcome:
    settings: Settings
    standings: Standings
    interrupted: bool


async def run_league(
    folder: Path, out: Out, given: Mapping[str, object], again: Collection[str], jobs: int | None
) -> Outcome:
    """`given` has fields of `Settings`, and None for one that is to stay as it was."""
    progress = ProgressBar()
    folders = entry_folders(folder, out.folder, progress.say)
    with out.claimed(), open_results(out.results) as results:
        earlier = results.settings() or Settings()
        settings = earlier.updated(given)
        if results.has_games() and (option := earlier.conflict_with(settings)):
            raise BattleshipError(
                f"the games in {out} were played with {option}. Keep to that, or start a new "
                "league with another --out"
            )
        entries = read_entries(folders, settings.levels)
        if len(entries) < 2:
            raise BattleshipError("a league needs two entries: add one, or give --level easy")
        afresh = {_find(name, entries).key for name in again}
        if any(entry.is_level and entry.key in afresh for entry in entries):
            settings = settings.salted()  # the others' copies may hold what they saw of its fleets
        if settings.may_cure(earlier):
            afresh.update(results.withdrawn())
        _enter(entries, afresh, results, progress)
        results.save_settings(settings)

        async with beside_any_server(str(out.games.absolute()), create=True) as store:
            # Those of a forgotten entry, and any that a run saved just before it was killed.
            uncounted = set(await store.history.codes()) - results.all_codes()
            await asyncio.gather(*map(store.history.delete, uncounted))
            start = partial(start_pool, settings, folder, out, jobs or default_jobs(), progress.say)
            games = Games(entries, settings, results, store, out, progress)
            with progress:
                interrupted = await is_interrupted(games.play_missing(start))
            standings = Standings(entries, results.scores(settings.games), settings.games)
            await write_report(folder, standings, settings, results, store, out)
    return Outcome(settings, standings, interrupted)


def _find(name: str, entries: Sequence[Entry]) -> Entry:
    wanted = name_key(Path(name).name)  # the shell completes a folder's name with its path
    for entry in sorted(entries, key=lambda entry: entry.key != name):
        if wanted == name_key(entry.key) or name_key(name) == name_key(entry.name):
            return entry
    raise BattleshipError(f"there is no entry {quote(name)} to play again")


def _enter(
    entries: Sequence[Entry], afresh: Collection[str], results: Results, progress: ProgressBar
) -> None:
    for entry in entries:
        if results.has_changed(entry) or entry.key in afresh:
            why = "starts afresh" if entry.key in afresh else "has changed"
            progress.say(f"{entry.name} {why}, so its games will be played again.")
            results.forget(entry.key)
        results.enter(entry)
        if entry.bot is None:
            progress.say(f"{entry.name} is withdrawn: {entry.withdrawn}.")

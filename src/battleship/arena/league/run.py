"""One run of a league, from reading the entries to writing the report."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from battleship.arena.league.entries import Entry, read_entries
from battleship.arena.league.field import Field
from battleship.arena.league.libraries import Requirements
from battleship.arena.league.marks import Marked, mark_all
from battleship.arena.league.out import Out
from battleship.arena.league.playing import play_missing
from battleship.arena.league.report.files import write_report
from battleship.arena.league.results import Results, open_results
from battleship.arena.league.settings import Settings
from battleship.arena.league.sheets import Sheet
from battleship.arena.league.standings import Standings
from battleship.arena.league.starting import start_pool
from battleship.arena.league.submissions import submissions_in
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
    marks: list[Marked]
    interrupted: bool


async def run_league(
    download: Path,
    out: Out,
    given: Mapping[str, object],
    requirements: Requirements | None,
    again: Collection[str],
    jobs: int | None,
) -> Outcome:
    """`given` has fields of `Settings`, and None for one that is to stay as it was."""
    progress = ProgressBar()
    with (
        submissions_in(download, out.folder, progress.say) as submissions,
        out.claimed(),
        open_results(out.results) as results,
    ):
        earlier = results.settings() or Settings()
        settings = earlier.updated(given)
        _check(settings, earlier, results, out)
        names = Sheet(settings.sheet, settings.assignment).names if settings.sheet else {}
        for each in submissions:
            each.author = replace(each.author, name=names.get(each.author.id) or each.author.name)
        entries = read_entries(submissions, settings.levels, out.scratch)
        if len(entries) < 2 and not settings.fleets:
            raise BattleshipError("a league needs two entries: add one, or give --level easy")
        afresh = {_find(name, entries).key for name in again}
        if any(entry.is_level and entry.key in afresh for entry in entries):
            settings = settings.salted()  # the others' copies may hold what they saw of its fleets
        if requirements and requirements.lines != earlier.requirements:
            progress.say("Installing the libraries.")
            requirements.install(out)
            settings = replace(settings, requirements=requirements.lines)
        if settings.may_cure(earlier):
            afresh.update(results.failing())
        _enter(entries, afresh, results, progress)
        results.save_settings(settings)

        async with beside_any_server(str(out.games.absolute()), create=True) as store:
            field = Field(entries, settings, results, out, progress)
            start = partial(
                start_pool, settings, download, out, jobs or default_jobs(), progress.say
            )
            with progress:
                interrupted = await is_interrupted(play_missing(field, store, start))
            # Those of a forgotten entry, and any that was saved just before a run failed.
            uncounted = set(await store.history.codes()) - results.all_codes()
            await asyncio.gather(*map(store.history.delete, uncounted))
            standings = Standings(entries, results.scores(settings.games), settings.games)
            marks = mark_all(entries, settings, results)
            await write_report(download, standings, marks, field, store)
    return Outcome(settings, standings, marks, interrupted)


def _check(settings: Settings, earlier: Settings, results: Results, out: Out) -> None:
    """Whatever can be wrong with the options is said before anything is played."""
    if results.has_games() and (option := earlier.conflict_with(settings)):
        raise BattleshipError(
            f"the games in {out} were played with {option}. Keep to that, or start a new "
            "league with another --out"
        )
    settings.scale.levels_to_measure(settings.rules)
    if settings.sheet and not settings.fleets:
        raise BattleshipError("a grade sheet needs marks: give --fleets 1000")


def _find(name: str, entries: Sequence[Entry]) -> Entry:
    wanted = name_key(Path(name).name)  # the shell completes a folder's name with its path
    for entry in sorted(entries, key=lambda entry: entry.key != name):
        known_as = entry.name, entry.student, entry.author.id if entry.author else entry.name
        if wanted == name_key(entry.key) or name_key(name) in map(name_key, known_as):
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

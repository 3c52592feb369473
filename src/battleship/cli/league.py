"""`battleship league`."""

import asyncio
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from battleship.ai import LEVELS
from battleship.arena.bots.archives import archive_stem
from battleship.arena.bots.arguments import split_command
from battleship.arena.contests.scoring import MOST_FLEETS, USUAL_FLEETS
from battleship.arena.league.libraries import Requirements
from battleship.arena.league.out import Out, read_given
from battleship.arena.league.report import tables
from battleship.arena.league.run import Outcome, run_league
from battleship.arena.league.settings import USUAL_GAMES, USUAL_MEGABYTES
from battleship.arena.league.submissions import some_of
from battleship.cli.shared.bots import (
    INTERRUPTED,
    budget_option,
    clock_option,
    ends_options,
    jobs_option,
    rules_option,
)
from battleship.cli.shared.output import say
from battleship.core.text import counted, printable, quote

_NO_LEVELS = "none"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _levels(
    ctx: click.Context, param: click.Parameter, names: tuple[str, ...]
) -> tuple[str, ...] | None:
    return tuple(level for level in LEVELS if level in names) if names else None


def _wrap(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    if text is None or not text.strip():
        return None if text is None else ()
    program, *words = split_command(text)
    if not (path := shutil.which(program)):
        raise click.BadParameter(f"there is no command {quote(program, 200)}")
    # It will be run from each entry's own folder.
    return str(Path(path).absolute()) if os.sep in program else program, *words


@click.command("league")
@click.argument("download", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--grades",
    type=_FILE,
    metavar="FILE",
    help="Moodle's grading worksheet or Canvas's gradebook, to be filled in as OUT/grades.csv.",
)
@click.option(
    "--assignment", metavar="TITLE", help="The column to fill in, if Canvas's sheet has several."
)
@click.option(
    "--requirements",
    type=_FILE,
    metavar="FILE",
    help="Python libraries for the whole class, as pip lists them.",
)
@click.option(
    "--fleets",
    type=click.IntRange(0, MOST_FLEETS),
    metavar="N",
    help=f"How many secret fleets make a mark, or 0 for no marks. Default: {USUAL_FLEETS}.",
)
@ends_options
@click.option(
    "--names/--no-names",
    default=None,
    help="Whether a student's page names their classmates. Default: it does not.",
)
@click.option(
    "--games",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help=f"Games for each pair. Default: {USUAL_GAMES}.",
)
@click.option(
    "--level",
    "levels",
    type=click.Choice([*LEVELS, _NO_LEVELS], case_sensitive=False),
    multiple=True,
    callback=_levels,
    help="Enter a built-in level as a yardstick. May be repeated.",
)
@click.option(
    "--seed",
    type=int,
    metavar="S",
    help="Fixes the fleets, who fires first, and the levels' moves. Default: a secret one.",
)
@jobs_option
@clock_option
@budget_option
@rules_option(None)
@click.option(
    "--memory",
    type=click.IntRange(min=1),
    metavar="MB",
    help=f"The most that a bot or its build may use. Default: {USUAL_MEGABYTES}.",
)
@click.option(
    "--trust",
    is_flag=True,
    help="Run the entries unconfined, with your permissions. It holds for this run only.",
)
@click.option(
    "--wrap",
    callback=_wrap,
    metavar="COMMAND",
    help="Put this before every build and bot, in place of the usual confinement. In it, {dir} is "
    'the copy of the bot, {entries} is DIR, and {out} is OUT. Give "" to stop wrapping.',
)
@click.option(
    "--again",
    multiple=True,
    metavar="ENTRY",
    help="Build and play this entry afresh, though it has not changed. May be repeated.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="OUT",
    help="The folder for the results. Default: DIR-results, beside DIR.",
)
def command(
    download: Path,
    grades: Path | None,
    requirements: Path | None,
    out: Path | None,
    again: tuple[str, ...],
    jobs: int | None,
    **settings: Any,
) -> None:
    """Mark a class's bots, and play them against each other.

    DIR is a folder or a zip, as Moodle, Canvas or GitHub Classroom hands it over, or with a folder
    or a zip for each entry. An entry is a Python, JavaScript, Java, C, C++ or Rust program, or any
    other with a bot.toml. `battleship new-bot` writes one to start from.

    Results and options are kept in OUT. Run it again to play only what is missing: after Ctrl-C,
    a late entry or a resubmission.

    Each build and bot is confined to its own copy, its language's tools and its own game. That
    takes Linux and bubblewrap.
    """
    if settings["trust"] and settings["wrap"]:
        raise click.UsageError("give --trust or --wrap, not both")
    named = download if download.name not in ("", "..") else download.resolve()
    title = (named.is_file() and archive_stem(named.name)) or named.name
    place = Out(out or named.parent / f"{title}-results")
    if grades:
        settings["sheet"] = read_given(grades) or "\n"
    libraries = Requirements.read(requirements) if requirements else None
    outcome = asyncio.run(run_league(download, place, settings, libraries, again, jobs))
    parts = ("\n".join(map(printable, lines)) for lines in _summary(outcome, place))
    say("\n\n".join(filter(None, parts)))
    if outcome.interrupted:
        sys.exit(INTERRUPTED)


def _summary(outcome: Outcome, out: Out) -> Iterator[Iterable[str]]:
    settings, marks = outcome.settings, outcome.marks
    yield [f"League: {tables.describe_settings(settings)}"]
    if settings.games:
        yield tables.standings_text(outcome.standings)
    if settings.fleets:
        yield [f"Marks, from {counted(settings.fleets, 'secret fleet')}"]
        yield tables.marks_text(marks)
    yield tables.remarks(marks)
    if unplayed := outcome.standings.unplayed:
        yield [f"Stopped with {counted(unplayed, 'game')} to go. Run it again to play on."]
    elif settings.fleets and (unmarked := [each.entry.name for each in marks if not each.mark]):
        yield [f"Without a mark: {some_of(unmarked)}. Run it again to play on."]
    sheet = out.grades if settings.sheet else out.marks
    yield [
        f"Open {out.index} for the report.",
        f"The marks are in {sheet}, and the students' pages in {out.feedback}.",
    ]

"""`battleship league`."""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import click

from battleship.ai import LEVELS
from battleship.arena.bots.arguments import split_command
from battleship.arena.league.out import Out
from battleship.arena.league.report.tables import describe_settings, standings_text
from battleship.arena.league.run import run_league
from battleship.arena.league.settings import USUAL_GAMES, USUAL_MEGABYTES
from battleship.cli.shared.bots import INTERRUPTED, clock_option, jobs_option, rules_option
from battleship.cli.shared.output import say
from battleship.core.text import counted, printable, quote

_NO_LEVELS = "none"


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
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--games",
    type=click.IntRange(1, 10_000),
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
    help="Fixes who fires first, and the levels' fleets and moves. Default: a secret one.",
)
@jobs_option
@clock_option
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
    folder: Path, out: Path | None, again: tuple[str, ...], jobs: int | None, **settings: Any
) -> None:
    """Play a folder of bots against each other, and write standings.

    Each sub-folder of DIR is an entry: a lone Python, JavaScript, Java, C or C++ program, or any
    other with a bot.toml. `battleship new-bot` writes one to start from.

    Results and options are kept in OUT. Run it again to play only what is missing: after Ctrl-C,
    a late entry or a resubmission.

    Each build and bot is confined to its own copy, its language's tools and its own game. That
    takes Linux and bubblewrap.
    """
    if settings["trust"] and settings["wrap"]:
        raise click.UsageError("give --trust or --wrap, not both")
    named = folder if folder.name not in ("", "..") else folder.resolve()
    place = Out(out or named.parent / f"{named.name}-results")
    outcome = asyncio.run(run_league(folder, place, settings, again, jobs))
    lines = [f"League: {describe_settings(outcome.settings)}", ""]
    lines += [*standings_text(outcome.standings), ""]
    if unplayed := outcome.standings.unplayed:
        lines.append(f"Stopped with {counted(unplayed, 'game')} to go. Run it again to play on.")
    lines.append(f"Open {place.index} for the report, or {place.standings} in a spreadsheet.")
    say("\n".join(map(printable, lines)))
    if outcome.interrupted:
        sys.exit(INTERRUPTED)

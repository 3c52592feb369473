"""`battleship arena`."""

import asyncio
import secrets
import sys
from pathlib import Path

import click

from battleship.arena.bots.arguments import ready_bots
from battleship.arena.contests.contest import ArenaContest, NeverAnswered
from battleship.arena.contests.practice import Practice
from battleship.arena.contests.round_robin import RoundRobin
from battleship.arena.reports.results import report
from battleship.arena.run import Options, Run
from battleship.cli.shared.bots import (
    INTERRUPTED,
    clock_option,
    db_option,
    jobs_option,
    json_option,
    logs_option,
    rules_option,
)
from battleship.cli.shared.output import print_json, say
from battleship.core.rules import Rules

_GAMES, _MOST_SEQUENTIAL_GAMES = 100, 10_000


@click.command("arena")
@click.argument("given", metavar="BOT [BOT ...]", nargs=-1, required=True)
@click.option(
    "--games",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Fleets for one bot, or games for each pair. Default: {_GAMES}.",
)
@click.option("--seed", type=int, metavar="S", help="Fixes the fleets and the levels' moves.")
@jobs_option
@click.option(
    "--sequential",
    is_flag=True,
    help="Stop once the strongest bot is known. --games is then the limit, "
    f"by default {_MOST_SEQUENTIAL_GAMES:,}.",
)
@clock_option
@rules_option("classic")
@logs_option
@click.option("--save", is_flag=True, help="Save every game, not only those with a fault.")
@db_option
@json_option
def command(
    given: tuple[str, ...],
    games: int | None,
    seed: int | None,
    jobs: int | None,
    sequential: bool,
    clock: float | None,
    rules: Rules,
    logs: Path | None,
    save: bool,
    db: Path | None,
    as_json: bool,
) -> None:
    """Measure one bot, or play bots against each other.

    One bot shoots at random fleets, beside the built-in levels. Two or more play a round robin.
    Ctrl-C prints the results so far. A BOT is one of:

    \b
      LEVEL                        built in: random, easy, medium, hard or expert
      "python3 bot.py {port}"      a command, run without a shell, that finds the raw
                                   protocol on that port (also in BATTLESHIP_PORT)
      "stdio:python3 bot.py"       a command that speaks it on standard input and output
      path/to/folder               a bot as `battleship league` takes it, or a zip of one
      listen:4000                  a bot that you start by hand or in a debugger
      NAME=BOT                     any of these, under a name of your choice
    """
    if sequential and len(given) == 1:
        raise click.UsageError("--sequential needs two bots or more")

    games = games or (_MOST_SEQUENTIAL_GAMES if sequential else _GAMES)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    with ready_bots(given) as bots:
        contest: ArenaContest
        if len(bots) == 1:
            contest = Practice(bots[0], games, rules)
        else:
            contest = RoundRobin(bots, games, sequential=sequential)
        run = Run(contest, Options(rules, clock, db, logs), seed=seed, jobs=jobs, save=save)
        results = asyncio.run(run.play())
    if as_json:
        print_json(results)
    elif not isinstance(run.failure, NeverAnswered):
        say(report(results))
    if run.failure:
        raise run.failure
    if results["interrupted"]:
        sys.exit(INTERRUPTED)

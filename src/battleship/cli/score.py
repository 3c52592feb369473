"""`battleship score`."""

import asyncio
import secrets
import sys
from pathlib import Path

import click

from battleship.arena.bots.arguments import ready_bots
from battleship.arena.contests.practice import Scoring
from battleship.arena.contests.scoring import MOST_FLEETS, USUAL_FLEETS, End, Scale, usual_budget
from battleship.arena.reports.results import score_report
from battleship.arena.run import Options, Run
from battleship.cli.shared.bots import (
    INTERRUPTED,
    a_number,
    budget_option,
    clock_option,
    db_option,
    ends_options,
    json_option,
    logs_option,
    rules_option,
)
from battleship.cli.shared.output import print_json, say, verdict
from battleship.core.rules import Rules
from battleship.protocol.raw import USUAL_CLOCK


@click.command("score")
@click.argument("bot")
@click.option(
    "--at-least",
    type=click.FloatRange(0, 100),
    callback=a_number,
    metavar="N",
    help="Exit 1 if the score is lower.",
)
@click.option(
    "--fleets",
    type=click.IntRange(1, MOST_FLEETS),
    default=USUAL_FLEETS,
    metavar="N",
    help=f"How many random fleets it shoots at. Default: {USUAL_FLEETS}.",
)
@ends_options
@click.option("--seed", type=int, metavar="S", help="Fixes the fleets. Default: new ones.")
@clock_option
@budget_option
@rules_option("classic")
@logs_option
@db_option
@json_option
def command(
    bot: str,
    at_least: float | None,
    fleets: int,
    zero: End | None,
    full: End | None,
    seed: int | None,
    clock: float | None,
    budget: float | None,
    rules: Rules,
    logs: Path | None,
    db: Path | None,
    as_json: bool,
) -> None:
    """Give a bot the score that a league would.

    It shoots at random fleets. The mean number of shots scores 0 at the level random, and 100 at
    hard. BOT is as for `battleship arena`.
    """
    scale = Scale(Scale().zero if zero is None else zero, Scale().full if full is None else full)
    clock = clock or rules.clock or USUAL_CLOCK
    options = Options(rules, clock, db, logs, budget or usual_budget(clock))
    seed = secrets.randbits(48) if seed is None else seed
    with ready_bots([bot]) as [ready]:
        # One job, as in a league: a bot that keeps a file would race itself for it.
        run = Run(Scoring(ready, fleets, rules, scale), options, seed=seed, jobs=1, save=False)
        results = asyncio.run(run.play())
    score = results["score"]
    is_enough = not results["stopped"] if at_least is None else (score or 0) >= at_least
    passed = score is not None and is_enough
    if as_json:
        print_json(results | {"passed": passed})
    else:
        say(score_report(results))
        if at_least is not None and score is not None:
            verdict("Passed" if passed else "Failed", f"it needs at least {at_least:g}.")
    if run.failure:
        raise run.failure
    sys.exit(INTERRUPTED if results["interrupted"] else int(not passed))

"""`battleship arena`."""

import asyncio
import json
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click

from battleship.arena.bots.arguments import ready_bots
from battleship.arena.contests.contest import ArenaContest, Json, NeverAnswered
from battleship.arena.contests.practice import Practice, Range
from battleship.arena.contests.round_robin import RoundRobin
from battleship.arena.contests.stats import RISK, Sprt
from battleship.arena.levels_cache import known_of_levels
from battleship.arena.reports.results import report
from battleship.arena.run import Options, Run
from battleship.arena.targets import fleets_in_file, in_turn, placed_by
from battleship.cli.shared.bots import (
    INTERRUPTED,
    a_number,
    clock_option,
    db_option,
    jobs_option,
    json_option,
    logs_option,
    rules_option,
)
from battleship.cli.shared.output import print_json, say
from battleship.core.errors import BattleshipError
from battleship.core.rules import Rules
from battleship.core.text import printable, quote

_GAMES, _MOST_SEQUENTIAL_GAMES = 100, 10_000
_MOST_SPRT_GAMES = 1_000_000
_WIDEST_ELO = 2000
_RISK = click.FloatRange(0, 0.5, min_open=True, max_open=True)


@click.command("arena")
@click.argument("given", metavar="BOT [BOT ...]", nargs=-1, required=True)
@click.option(
    "--games",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"How many fleets on the range, or games for each pair. Default: {_GAMES}.",
)
@click.option("--seed", type=int, metavar="S", help="Fixes the fleets and the levels' moves.")
@jobs_option
@click.option(
    "--sequential",
    is_flag=True,
    help="Stop once the strongest bot is known. --games is then the limit, "
    f"by default {_MOST_SEQUENTIAL_GAMES:,}.",
)
@click.option(
    "--sprt",
    "elos",
    metavar="ELO0,ELO1",
    help="Stop at a verdict either way: the first bot leads the second by ELO0 (H0) or ELO1 (H1).",
)
@click.option(
    "--alpha",
    type=_RISK,
    callback=a_number,
    metavar="P",
    help=f"The risk of a wrong H1. Default: {RISK}.",
)
@click.option(
    "--beta",
    type=_RISK,
    callback=a_number,
    metavar="P",
    help=f"The risk of a wrong H0. Default: {RISK}.",
)
@click.option(
    "--range", "on_range", is_flag=True, help="Have all the bots shoot at the same fleets."
)
@click.option(
    "--fleets",
    metavar="LEVEL|BOT|FILE",
    help="Whose fleets the range has, or a file with a board string a line. Implies --range. "
    "For how many, use --games. Default: random fleets.",
)
@click.option("--gauntlet", is_flag=True, help="Pair only the first bot with each of the others.")
@clock_option
@rules_option("classic")
@logs_option
@click.option("--save", is_flag=True, help="Save every game, not only those with a fault.")
@db_option
@json_option
@click.option(
    "--jsonl", metavar="FILE", help="Write each game as a line of JSON; - is standard output."
)
def command(
    given: tuple[str, ...],
    games: int | None,
    seed: int | None,
    jobs: int | None,
    sequential: bool,
    elos: str | None,
    alpha: float | None,
    beta: float | None,
    on_range: bool,
    fleets: str | None,
    gauntlet: bool,
    clock: float | None,
    rules: Rules,
    logs: Path | None,
    save: bool,
    db: Path | None,
    as_json: bool,
    jsonl: str | None,
) -> None:
    """Measure one bot, or play bots against each other.

    One bot shoots at random fleets, beside the built-in levels. Two or more play a round robin,
    or with --range shoot at the same fleets. Ctrl-C prints the results so far. A BOT is one of:

    \b
      LEVEL                        built in: random, easy, medium, hard or expert
      "python3 bot.py {port}"      a command, run without a shell, that finds the raw
                                   protocol on that port (also in BATTLESHIP_PORT)
      "stdio:python3 bot.py"       a command that speaks it on standard input and output
      path/to/folder               a bot as `battleship league` takes it, or a zip of one
      listen:4000                  a bot that you start by hand or in a debugger
      NAME=BOT                     any of these, under a name of your choice
    """
    on_range = on_range or bool(fleets) or len(given) == 1
    sprt = _sprt(elos, alpha, beta)
    for flag, chosen in {"--sequential": sequential, "--sprt": sprt}.items():
        if chosen and on_range:
            raise click.UsageError(f"{flag} is for games between two bots or more, not the range")
    if sprt and (sequential or len(given) != 2):
        raise click.UsageError("--sprt needs just two bots, and no --sequential")
    if gauntlet and len(given) == 1:
        raise click.UsageError("--gauntlet needs two bots or more")
    if as_json and jsonl == "-":
        raise click.UsageError("--json and --jsonl - would both write to standard output")

    listed = fleets_in_file(fleets, rules) if fleets else None
    most = _MOST_SPRT_GAMES if sprt else _MOST_SEQUENTIAL_GAMES if sequential else _GAMES
    games = games or (len(listed) if listed else most)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    options = Options(rules, clock, db, logs)
    with ExitStack() as stack:
        bots = stack.enter_context(ready_bots(given))
        on_game = stack.enter_context(_json_lines(jsonl)) if jsonl else None
        contest: ArenaContest
        if not on_range:
            contest = RoundRobin(bots, games, sequential=sequential, gauntlet=gauntlet, sprt=sprt)
        elif fleets:
            try:
                targets = (
                    in_turn(listed) if listed else placed_by(fleets, games, options, seed, jobs)
                )
            except KeyboardInterrupt:
                sys.exit(INTERRUPTED)
            contest = Range(bots, games, rules, targets, gauntlet=gauntlet)
        elif len(bots) == 1:
            contest = Practice(bots[0], games, rules, stack.enter_context(known_of_levels(rules)))
        else:
            contest = Range(bots, games, rules, gauntlet=gauntlet)
        run = Run(contest, options, seed=seed, jobs=jobs, save=save, on_game=on_game)
        results = asyncio.run(run.play()) | ({"placed_by": fleets} if on_range else {})
    if as_json:
        print_json(results)
    elif not isinstance(run.failure, NeverAnswered):
        say(report(results), err=jsonl == "-")
    if run.failure:
        raise run.failure
    if results["interrupted"]:
        sys.exit(INTERRUPTED)


def _sprt(elos: str | None, alpha: float | None, beta: float | None) -> Sprt | None:
    if elos is None:
        if alpha or beta:
            raise click.UsageError("--alpha and --beta need --sprt")
        return None
    with suppress(ValueError):
        low, high = map(float, elos.split(","))
        if -_WIDEST_ELO <= low < high <= _WIDEST_ELO:
            return Sprt(low, high, alpha or RISK, beta or RISK)
    wanted = f"two Elo differences within {_WIDEST_ELO} of 0, the lower first, such as 0,30"
    raise click.UsageError(f"--sprt takes {wanted}, not {quote(elos)}")


@contextmanager
def _json_lines(path: str) -> Iterator[Callable[[Json], None]]:
    """Each line is written at once, for whoever follows the file."""

    def fail(error: OSError) -> BattleshipError:
        return BattleshipError(printable(f"cannot write to {path}: {error.strerror}"))

    def write(game: Json) -> None:
        try:
            file.write(f"{json.dumps(game)}\n".encode())
        except OSError as error:
            raise fail(error) from None

    if path == "-":
        yield lambda game: say(json.dumps(game))
        return
    try:
        file = Path(path).open("wb", buffering=0)  # noqa: SIM115
    except OSError as error:
        raise fail(error) from None
    with file:
        yield write

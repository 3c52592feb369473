"""`battleship check`."""

import asyncio
import sys
from functools import partial
from pathlib import Path

import click

from battleship.arena.bots.arguments import ready_bots
from battleship.arena.check import Check
from battleship.arena.run import Options
from battleship.cli.shared.bots import (
    INTERRUPTED,
    clock_option,
    db_option,
    json_option,
    logs_option,
    rules_option,
)
from battleship.cli.shared.output import print_json, say
from battleship.core.rules import Rules
from battleship.core.text import printable


@click.command("check", context_settings={"allow_extra_args": True})
@click.argument("bot")
@clock_option
@rules_option("classic")
@logs_option
@db_option
@json_option
def command(
    bot: str, clock: float | None, rules: Rules, logs: Path | None, db: Path | None, as_json: bool
) -> None:
    """Try a bot on the corner cases of the raw protocol.

    Says what it got wrong, and then exits 1. BOT is as for `battleship arena`: a command in quotes
    like "python3 bot.py {port}" or "stdio:python3 bot.py", a folder, or listen:4000 for a bot that
    you start by hand.
    """
    if more := click.get_current_context().args:
        whole = printable(" ".join([bot, *more]))
        raise click.UsageError(f'give one bot, with its whole command in quotes: "{whole}"')

    with ready_bots([bot]) as [ready]:
        check = Check(ready, Options(rules, clock, db, logs), partial(say, err=as_json))
        results = asyncio.run(check.run())
    if as_json:
        print_json(results)
    sys.exit(INTERRUPTED if results["interrupted"] else int(not results["passed"]))

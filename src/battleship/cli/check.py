"""`battleship check`."""

import asyncio
import sys
from pathlib import Path

import click

from battleship.arena.bots.specs import parse_bots
from battleship.arena.check import CASES, Check
from battleship.cli.shared.bots import INTERRUPTED, clock_option, db_option
from battleship.cli.shared.output import say
from battleship.core.text import printable


@click.command("check", context_settings={"allow_extra_args": True})
@click.argument("bot")
@clock_option
@db_option
def command(bot: str, clock: float | None, db: Path | None) -> None:
    """Try a bot on the corner cases of the raw protocol.

    Says what it got wrong, and then exits 1. BOT is as for `battleship arena`: a command in quotes
    like "python3 bot.py {port}", or listen:4000 for a bot that you start by hand.
    """
    if more := click.get_current_context().args:
        whole = printable(" ".join([bot, *more]))
        raise click.UsageError(f'give one bot, with its whole command in quotes: "{whole}"')

    check = Check(parse_bots([bot])[0], clock, db, say)
    asyncio.run(check.run())
    sys.exit(INTERRUPTED if check.interrupted else int(check.passed < len(CASES)))

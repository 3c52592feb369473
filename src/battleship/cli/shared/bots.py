"""The options that `arena` and `check` share."""

import math
from pathlib import Path

import click

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


def _a_number(ctx: click.Context, param: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and math.isnan(seconds):  # which is in every range
        raise click.BadParameter("nan is not a number of seconds")
    return seconds


clock_option = click.option(
    "--clock",
    type=click.FloatRange(0.001, 86_400),
    callback=_a_number,
    metavar="SECONDS",
    help="A bot's time for a shot; placing gets three times that. Default: as on a server, "
    "and no limit for listen:PORT.",
)
db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PATH",
    help="The SQLite file for saved games. Default: arena.db in your data directory.",
)

"""The options that `arena`, `check`, `score` and `league` share."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from battleship.ai import LEVELS
from battleship.arena.contests.scoring import LEAST_BUDGET, End
from battleship.core.errors import BadRules
from battleship.core.rules import PRESETS, Rules
from battleship.core.text import quote
from battleship.protocol.raw import USUAL_CLOCK, check_rules

_Command = TypeVar("_Command", bound=Callable[..., None])

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


def a_number(ctx: click.Context, param: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and math.isnan(seconds):  # which is in every range
        raise click.BadParameter("nan is not a number")
    return seconds


def parse_rules(text: str) -> Rules:
    """With a raw bot's usual clock, unless the text sets one."""
    rules = Rules.parse(f"classic {text}", {**PRESETS, "classic": f"clock={USUAL_CLOCK}"})
    check_rules(rules)
    return rules


def _rules(ctx: click.Context, param: click.Parameter, text: str | None) -> Rules | None:
    try:
        return None if text is None else parse_rules(text)
    except BadRules as error:
        raise click.BadParameter(str(error)) from None


def rules_option(default: str | None) -> Callable[[_Command], _Command]:
    return click.option(
        "--rules",
        default=default,
        callback=_rules,
        metavar="RULES",
        help='Any for two players and one shot at a time, such as russian or "size=8x8 fleet=2,3". '
        "A bot finds them in BATTLESHIP_RULES. Default: classic.",
    )


jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="J", help="Games at once. Default: one a core."
)
clock_option = click.option(
    "--clock",
    type=click.FloatRange(0.001, 86_400),
    callback=a_number,
    metavar="SECONDS",
    help="A bot's time for a shot; placing gets three times that. Default: that of the rules, "
    f"or else {USUAL_CLOCK}.",
)
db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PATH",
    help="The SQLite file for saved games. Default: arena.db in your data directory.",
)
logs_option = click.option(
    "--logs",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep each bot's standard error and other debug output here, in a file for each game.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
budget_option = click.option(
    "--budget",
    type=click.FloatRange(0.001, 86_400),
    callback=a_number,
    metavar="SECONDS",
    help=f"A bot's time for a whole game. Default: {LEAST_BUDGET}, or three clocks if more.",
)


def _end(ctx: click.Context, param: click.Parameter, text: str | None) -> End | None:
    if text is None or text.lower() in LEVELS:
        return text and text.lower()
    if not re.fullmatch(r"[0-9]{1,4}([.,][0-9]+)?", text):
        raise click.BadParameter(f"{quote(text)} is neither a level nor a number of shots")
    return float(text.replace(",", "."))


def ends_options(command: _Command) -> _Command:
    for option, score, level in ("--full", 100, "hard"), ("--zero", 0, "random"):
        words = f"What scores {score}: a level, or a mean number of shots. Default: {level}."
        command = click.option(option, callback=_end, metavar="END", help=words)(command)
    return command

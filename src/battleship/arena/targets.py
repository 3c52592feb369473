"""The fleets that `--fleets` names: a level's, a bot's, or those of a file."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from battleship.ai import LEVELS
from battleship.arena.bots.archives import archive_stem
from battleship.arena.bots.arguments import ready_bots
from battleship.arena.bots.specs import BuiltIn, Dummy
from battleship.arena.contests.practice import Placements, Targets
from battleship.arena.contests.scoring import MOST_FLEETS
from battleship.arena.reports.faults import explain
from battleship.arena.run import Options, Run
from battleship.core.board import Board
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.fleets import read_fleets
from battleship.core.rules import Rules
from battleship.core.text import printable, quote

_LARGEST_FILE = 64 << 20
_PROGRAMS = (b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def fleets_in_file(text: str, rules: Rules) -> list[Board] | None:
    """None if the text names no file, or names a bot."""
    if text.lower() in LEVELS or archive_stem(text) or os.path.isdir(text):  # noqa: PTH112
        return None
    if not os.path.exists(text):  # noqa: PTH110 (Path raises if a command is too long for a name)
        if text.isdecimal():
            raise Malformed(
                f"--fleets takes a level, a bot or a file: for a count, use --games {text}"
            )
        return None
    try:
        with Path(text).open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
        if content.startswith(_PROGRAMS) and os.access(text, os.X_OK):
            return None
        if len(content) > _LARGEST_FILE:
            raise Malformed(f"it is larger than {_LARGEST_FILE >> 20} MB")
        return read_fleets(content.decode("utf-8-sig").splitlines(), rules, MOST_FLEETS)
    except OSError as error:
        cause = error.strerror
    except UnicodeError:
        cause = "it is not UTF-8 text"
    except Malformed as error:
        cause = str(error)
    raise Malformed(printable(f"cannot read fleets from {text}: {cause}"))


def in_turn(fleets: Sequence[Board]) -> Targets:
    return lambda seed, number: Dummy(fleets[(number - 1) % len(fleets)])


def placed_by(text: str, count: int, options: Options, seed: int, jobs: int | None) -> Targets:
    """A program is asked for them all first. Raises `KeyboardInterrupt` at Ctrl-C."""
    rules = options.rules
    try:
        with ready_bots([text]) as [bot]:
            if isinstance(bot, BuiltIn):
                place = LEVELS[bot.level].place
                return lambda seed, number: Dummy(place(rules, Random(f"{seed} {number}")))
            contest = Placements(bot, count, rules)
            run = Run(contest, replace(options, logs=None), seed=seed, jobs=jobs, save=False)
            results = asyncio.run(run.play())
    except Malformed as error:
        raise Malformed(
            f"--fleets {quote(text)} is no file of fleets, and no bot: {error}"
        ) from None
    if fault := next((fault for fault in results["faults"] if fault["forfeit"]), None):
        lines = [f"{bot.name} did not place its fleets.", *explain(fault)]
        raise BattleshipError("\n".join(map(printable, lines)))
    if results["interrupted"]:
        raise run.failure or KeyboardInterrupt
    return in_turn([Board.parse(fleet, rules) for fleet in results["fleets"]])

"""`battleship create`."""

import errno
import os
import sys
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random

import click

from battleship._files import write_atomically
from battleship.cli.shared.boardfiles import describe
from battleship.cli.shared.output import say, verdict
from battleship.cli.shared.player_options import split_players
from battleship.core.boardfile.builder import Misplaced, PlayerSpec, about, build
from battleship.core.boardfile.model import MAX_ID, MAX_SIDE
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.core.validation import Problem

_INVALID = {Problem.OFF_BOARD: "OffScreen", Problem.OVERLAP: "Intersection"}


class _Number(click.IntRange):
    name = "whole number"


class _Create(click.Command):
    """Reads the players' blocks itself, and reports bad options as `ERROR:` like any failure."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        piped = any(arg == "-" and before != "--player" for before, arg in pairwise(["", *args]))
        try:
            specs, others = split_players(args)
            rest = super().parse_args(ctx, others)
            if not specs:
                raise click.UsageError("no player: add --player NAME, then --random or --place")
        except click.UsageError as error:
            if ctx.resilient_parsing:  # the shell is completing a half-typed command
                return super().parse_args(ctx, args)
            verdict("ERROR", printable(error.format_message()), err=piped)
            ctx.exit(2)
        ctx.params["specs"] = specs
        return rest


def _fleet(_: click.Context, __: click.Parameter, ends: tuple[int, int] | None) -> range | None:
    if ends and ends[0] > ends[1]:
        raise click.BadParameter("give the smallest ship first")
    return range(ends[0], ends[1] + 1) if ends else None


_side_option = partial(
    click.option, type=_Number(1, MAX_SIDE), default=10, show_default=True, metavar="N"
)


@click.command("create", cls=_Create)
@click.argument("file", type=click.Path(readable=False))
@_side_option("--row", "rows", help="Rows.")
@_side_option("--col", "cols", help="Columns.")
@click.option(
    "--ships",
    "fleet",
    type=(_Number(1, MAX_ID), _Number(1, MAX_ID)),
    callback=_fleet,
    metavar="MIN MAX",
    help="One ship of each length from MIN to MAX, for every player.  [default: 2 5, or with no"
    " --random the ships placed]",
)
@click.option("--seed", type=int, metavar="N", help="Makes --random give the same layout.")
@click.option("--player", metavar="NAME", expose_value=False, help="Starts a player's block.")
@click.option("--random", is_flag=True, expose_value=False, help="Places the player's other ships.")
@click.option(
    "--place",
    metavar="ID:CELL:H|V ...",
    expose_value=False,
    help="Places the player's ships. 3:B0:V is the ship of length 3, running down from column B,"
    " row 0.",
)
def command(
    file: str, rows: int, cols: int, fleet: range | None, seed: int | None, specs: list[PlayerSpec]
) -> None:
    """Write a board file.

    --random and --place belong to the --player before them. A FILE of - is standard output.

    \b
    battleship create game.txt --player Alice --random \\
        --player Bob --place 5:A0:H 4:J2:V --random
    """
    piped = file == "-"
    try:
        boards = build(rows, cols, specs, fleet, Random(seed))
        if piped:
            for line in boards.encode():
                say(line)
        else:
            _save(file, boards.encode())
    except Misplaced as error:
        for name, fault in error.faults:
            say(f"Invalid {fault.ship} {_INVALID[fault.problem]}", err=piped)
            say(f"  {about(name, fault.explain())}", err=True)
        sys.exit(1)
    except BattleshipError as error:
        verdict("ERROR", error, err=piped)
        sys.exit(1)
    written = "The file" if piped else describe(file)
    verdict("DONE", f"Anchors aweigh! {written} has {boards.summary()}", err=piped)


def _save(file: str, lines: Iterable[bytes]) -> None:
    path = Path(file)
    try:
        if file.endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.exists() and not path.is_file():  # a pipe or a device is not ours to replace
            with path.open("wb") as stream:
                stream.writelines(lines)
        else:
            write_atomically(path, lines)
    except OSError as error:
        raise BattleshipError(f"cannot write {describe(file)}: {error.strerror}") from None

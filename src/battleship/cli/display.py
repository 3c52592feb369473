"""`battleship display`."""

import shutil
import sys
from collections.abc import Iterable
from itertools import islice

import click

from battleship.cli._boardfiles import (
    file_or_raw,
    load,
    need_one_source,
    report_faults,
    reports_lack_of_memory,
)
from battleship.cli._output import encoding_of, say, wants_colour
from battleship.core.boardfile.model import Player, describe_ships
from battleship.core.boardfile.reader import Unparsable
from battleship.core.errors import BattleshipError
from battleship.core.ships import SYMBOLS
from battleship.core.view import HIT, MISS, SUNK, UNSHOT
from battleship.text.grids import BATTLE_GLYPHS, Picture, Screen, ship_glyphs

_LINES_A_WRITE = 500
_MEANINGS = {UNSHOT: "not shot", MISS: "miss", HIT: "hit", SUNK: "sunk"}


@click.command("display")
@file_or_raw
def command(file: str | None, raw: str | None) -> None:
    """Draw a board file, or a bot's board.

    Bad ships are drawn in [brackets] and explained below, and the exit status is then 1.
    With --raw, STRING is an initial board or a battle board. A FILE of - reads standard input.
    """
    need_one_source(file, raw)
    try:
        valid = _draw_raw(raw or "") if file is None else _draw_file(file)
    except BattleshipError as error:
        report_faults("ERROR", error.faults if isinstance(error, Unparsable) else [error])
        sys.exit(1)
    sys.exit(0 if valid else 1)


@reports_lack_of_memory
def _draw_file(path: str) -> bool:
    boards = load(path)
    _show(map(_picture_of, boards.players))
    return not report_faults("Failed", boards.faults())


def _picture_of(player: Player) -> Picture:
    fleet = player.fleet()
    _, faults = player.survey()
    glyphs = ship_glyphs({id_: str(id_) for id_ in fleet}, {fault.ship for fault in faults})
    return Picture(player.name, player.cols, player.grid, glyphs, describe_ships(fleet))


def _draw_raw(argument: str) -> bool:
    from battleship.cli import _rawboards
    from battleship.core.rules import CLASSIC

    text = _rawboards.read_raw(argument)
    # Nothing but water is the first battle board of every game.
    if _rawboards.has_shots(text) or set(text) == {chr(UNSHOT)}:
        marks = _rawboards.battle_marks(text)
        legend = "   ".join(
            f"{BATTLE_GLYPHS[mark].text} {meaning} ({marks.count(mark)})"
            for mark, meaning in _MEANINGS.items()
        )
        _show([Picture("Battle board", CLASSIC.cols, marks, BATTLE_GLYPHS, legend)])
        return True
    grid, faults = _rawboards.survey(text)
    glyphs = ship_glyphs({id_: SYMBOLS[id_] for id_ in grid if id_}, {f.ship for f in faults})
    legend = "   ".join(f"{id_} {ship.name}" for id_, ship in enumerate(CLASSIC.fleet, 1))
    _show([Picture("Initial board", CLASSIC.cols, grid, glyphs, legend)])
    return not report_faults("Failed", map(_rawboards.explain, faults))


def _show(pictures: Iterable[Picture]) -> None:
    width = shutil.get_terminal_size().columns
    lines = Screen(width, wants_colour(sys.stdout), encoding_of(sys.stdout)).draw(pictures)
    while batch := list(islice(lines, _LINES_A_WRITE)):
        say("\n".join(batch))

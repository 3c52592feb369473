"""`battleship display`."""

import shutil
import sys
from collections.abc import Iterable
from itertools import islice

import click

from battleship.cli.shared.boardfiles import file_or_raw, read_bytes, read_raw, report_faults
from battleship.cli.shared.output import encoding_of, say, wants_colour
from battleship.core.boardfile import board_string
from battleship.core.boardfile.reader import Unparsable, read_board_file
from battleship.core.errors import BattleshipError
from battleship.text import pictures
from battleship.text.grids import Picture, Screen

_LINES_A_WRITE = 500


@click.command("display")
@file_or_raw
def command(file: str | None, raw: str) -> None:
    """Draw a board file, or a bot's board.

    Bad ships are drawn in [brackets] and explained below, and the exit status is then 1.
    With --raw, STRING is an initial board or a battle board. A FILE of - reads standard input.
    """
    try:
        valid = _draw_raw(raw) if file is None else _draw_file(file)
    except BattleshipError as error:
        report_faults("ERROR", error.faults if isinstance(error, Unparsable) else [error])
        sys.exit(1)
    sys.exit(0 if valid else 1)


def _draw_file(path: str) -> bool:
    boards = read_board_file(read_bytes(path))
    _show(map(pictures.of_player, boards.players))
    return not report_faults("Failed", boards.faults())


def _draw_raw(argument: str) -> bool:
    text = read_raw(argument)
    # Nothing but water is the first battle board of every game.
    if board_string.has_shots(text) or set(text) == {"0"}:
        _show([pictures.of_battle_board(board_string.battle_marks(text))])
        return True
    grid, faults = board_string.survey(text)
    _show([pictures.of_initial_board(grid, faults)])
    return not report_faults("Failed", map(board_string.explain, faults))


def _show(boards: Iterable[Picture]) -> None:
    width = shutil.get_terminal_size().columns
    lines = Screen(width, wants_colour(sys.stdout), encoding_of(sys.stdout)).draw(boards)
    while batch := list(islice(lines, _LINES_A_WRITE)):
        say("\n".join(batch))

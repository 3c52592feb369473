"""`battleship verify`. It starts quickly: a file's path imports no pydantic, Rich or NumPy."""

import sys

import click

from battleship.cli.shared.boardfiles import file_or_raw, read_bytes, read_raw, report_faults
from battleship.cli.shared.output import verdict
from battleship.core.boardfile.reader import Unparsable, read_board_file
from battleship.core.errors import BattleshipError, Malformed


@click.command("verify")
@file_or_raw
def command(file: str | None, raw: str) -> None:
    """Check a board file, or a bot's board.

    Prints `Passed:` and a summary, or `Failed:` and every fault with its line and player, and
    then exits 1. A FILE of - reads standard input.
    """
    try:
        passed = _verify_raw(raw) if file is None else _verify_file(file)
    except BattleshipError as error:
        report_faults("Failed", [error])
        passed = False
    sys.exit(0 if passed else 1)


def _verify_file(path: str) -> bool:
    try:
        boards = read_board_file(read_bytes(path))
    except Unparsable as error:
        report_faults("Failed", error.all_faults())
        return False
    if report_faults("Failed", boards.faults()):
        return False
    verdict("Passed", boards.summary())
    return True


def _verify_raw(argument: str) -> bool:
    from battleship.core.boardfile import board_string  # which loads pydantic

    text = read_raw(argument)
    if board_string.has_shots(text):
        raise Malformed("this shows shots, not ships: `battleship display --raw` draws it")
    _, faults = board_string.survey(text)
    if report_faults("Failed", map(board_string.explain, faults)):
        return False
    verdict("Passed", "a legal initial board, with the five classic ships")
    return True

"""Running the board file commands."""

from click.testing import CliRunner

from battleship.cli import main

RAW_BOARD = "1100000000" + "2220000000" + "3330000000" + "4444000000" + "5555500000" + "0" * 50


def run(*args, stdin=None, columns=80):
    env = {"COLUMNS": str(columns)}
    return CliRunner().invoke(main, list(map(str, args)), stdin, env, catch_exceptions=False)


def outcome(*args, **options):
    result = run(*args, **options)
    return result.exit_code, result.stdout

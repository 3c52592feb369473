import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.cli.boardfiles import RAW_BOARD, outcome, run
from tests.core.boardfile.samples import CLEAN, with_line

COMMAND = [sys.executable, "-m", "battleship"]


def test_boards_stand_side_by_side():
    assert outcome("display", "-", stdin=CLEAN) == (
        0,
        "Alice             Bob\n"
        "   A  B  C  D        A  B  C  D\n"
        "0  2  2  .  .     0  3  .  .  .\n"
        "1  .  .  .  .     1  3  .  2  .\n"
        "2  .  3  3  3     2  3  .  2  .\n"
        "ships 2, 3        ships 2, 3\n",
    )


def test_a_narrow_terminal_stacks_them():
    assert "\nships 2, 3\n\nBob\n" in run("display", "-", stdin=CLEAN, columns=20).stdout


def test_a_bad_ship_is_drawn_marked_and_explained():
    status, drawn = outcome("display", "-", stdin=with_line(4, "2,0,2,0"))
    assert status == 1
    assert "0 [2] . [2] .     0  3  .  .  .\n" in drawn
    assert drawn.splitlines()[-1].startswith("Failed: line 4, player 'Alice': ship 2")


def test_a_board_with_no_ship_is_drawn_and_fails():
    status, drawn = outcome("display", "-", stdin="Al\n1\n2\n0,0\n")
    assert status == 1
    assert "0  .  .\nno ships\nFailed: " in drawn


def test_a_file_that_cannot_be_parsed():
    assert outcome("display", "-", stdin=with_line(9, "3,0")) == (
        1,
        "ERROR: line 9, player 'Bob': row 1 has 2 cells, not 4\n",
    )


def test_a_missing_file(tmp_path):
    status, verdict = outcome("display", tmp_path / "gone")
    assert (status, verdict[:18]) == (1, "ERROR: cannot read")


def test_an_initial_board():
    status, drawn = outcome("display", "--raw", "-", stdin=RAW_BOARD + "\n")
    assert status == 0
    assert "4  5  5  5  5  5  .  .  .  .  .\n" in drawn
    assert "5 Carrier" in drawn


def test_a_refused_initial_board():
    status, drawn = outcome("display", "--raw", RAW_BOARD[:-1] + "1")
    assert status == 1
    assert "0 [1][1] . " in drawn
    assert "Failed: index 0: Scoutship (1) covers 3" in drawn


@pytest.mark.parametrize(
    ("start", "row", "legend"),
    [("-XSS", "0  ~  X  #  #  . ", "# sunk (2)"), ("0000", "0  .  . ", ". not shot (100)")],
)
def test_a_battle_board(start, row, legend):
    status, drawn = outcome("display", "--raw", start + "0" * 96)
    assert (status, drawn[:12]) == (0, "Battle board")
    assert row in drawn
    assert legend in drawn


@pytest.mark.parametrize(
    ("raw", "cause"), [("X" * 99, "100 characters, not 99"), ("X" * 99 + "?", "'?' at J9")]
)
def test_a_bad_battle_board(raw, cause):
    status, verdict = outcome("display", "--raw", raw)
    assert (status, verdict[:7]) == (1, "ERROR: ")
    assert cause in verdict


def on_a_terminal(command, text, **settings):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **settings}
    subprocess.run(
        [*COMMAND, command, "-"], input=text.encode(), stdout=theirs, env=env, check=True
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # how Linux says that the other end has gone
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize("command", ["display", "verify"])
def test_a_terminal_gets_our_colours_and_none_of_a_names(command):
    text = with_line(1, "\x1b[2J[red]Zoë")
    coloured = on_a_terminal(command, text, PYTHONIOENCODING="utf-8")
    assert "\x1b[0m" in coloured
    assert r"\x1b[2J[red]Zoë" in coloured
    plain = on_a_terminal(command, text, NO_COLOR="1", PYTHONIOENCODING="ascii")
    assert "\x1b" not in plain
    assert r"Zo\xeb" in plain


def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    run("create", file := tmp_path / "big.txt", "--row", 9999, "--player", "A", "--random")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "display", file], **pipes) as process:
        assert process.stdout.readline() == b"A\n"
        process.stdout.close()
        assert process.stderr.read() == b""

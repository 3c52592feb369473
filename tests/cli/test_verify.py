import subprocess
import sys

import pytest

from tests.cli.boardfiles import RAW_BOARD, outcome, run
from tests.core.boardfile.samples import CLEAN, with_line

PASSED = "Passed: 2 players ('Alice', 'Bob'), 3x4, ships 2, 3\n"


def test_a_valid_file(tmp_path):
    (file := tmp_path / "game.txt").write_text(CLEAN)
    assert outcome("verify", file) == (0, PASSED)


def test_standard_input_is_read_as_bytes():
    assert outcome("verify", "-", stdin=CLEAN.encode("utf-16")) == (0, PASSED)


def test_the_first_fault_is_the_verdict_and_the_others_are_under_it():
    text = with_line(4, "2,0,2,0", with_line(9, "3,0"))
    assert outcome("verify", "-", stdin=text) == (
        1,
        "Failed: line 4, player 'Alice': ship 2 is not one straight unbroken line"
        " (it starts at A0)\n"
        "        line 9, player 'Bob': row 1 has 2 cells, not 4\n",
    )


def test_a_flood_of_faults_is_counted():
    lines = run("verify", "-", stdin="A\n1\n1\n0\n" + "B\n0\n" * 249).stdout.splitlines()
    assert (len(lines), lines[-1].strip()) == (201, "and 50 more faults")


def test_counting_faults_has_an_end():
    text = "A\n1\n11000\n" + ",".join(map(str, range(2, 11_002))) + "\nB\n"
    lines = run("verify", "-", stdin=text).stdout.splitlines()
    assert (len(lines), lines[-1].strip()) == (201, "and over 10,000 more faults")


def test_bytes_that_are_not_text_get_one_message():
    command = [sys.executable, "-m", "battleship", "verify", "-"]
    done = subprocess.run(command, input=b"Al\n\x81", capture_output=True)
    assert done.stdout == b"Failed: line 2: a byte here is not text: save the file as UTF-8\n"
    assert done.stderr == b""


@pytest.mark.parametrize(("name", "cause"), [("gone", "No such file"), ("", "Is a directory")])
def test_a_file_that_cannot_be_read(tmp_path, name, cause):
    status, verdict = outcome("verify", tmp_path / name)
    assert status == 1
    assert verdict.startswith("Failed: cannot read")
    assert cause in verdict


def test_nothing_in_a_file_acts_on_the_terminal():
    text = with_line(1, "\x1b]0;x\x07\u202e", with_line(4, "2,2,\x9b2J,0"))
    verdict = run("verify", "-", stdin=text).stdout
    assert r"'\x1b]0;x\x07\u202e': cell C0 is '\x9b2J'" in verdict


@pytest.mark.parametrize("args", [[], ["game.txt", "--raw", RAW_BOARD]])
def test_one_source_is_needed(args):
    result = run("verify", *args)
    assert result.exit_code == 2
    assert "either a FILE or --raw" in result.stderr


@pytest.mark.parametrize(("raw", "stdin"), [(RAW_BOARD, None), ("-", RAW_BOARD + "\r\n")])
def test_a_legal_raw_board(raw, stdin):
    status, verdict = outcome("verify", "--raw", raw, stdin=stdin)
    assert (status, verdict[:8]) == (0, "Passed: ")


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("", "100 characters, not 0"),
        (RAW_BOARD + "0", "100 characters, not 101"),
        (RAW_BOARD[:-1] + "?", "'?' at J9 is neither 0 nor a ship's id"),
        (RAW_BOARD[:-1] + "6", "index 99: ship 6 is not in the fleet"),
        (RAW_BOARD.replace("3", "0"), "Submarine (3) is missing"),
        (RAW_BOARD.replace("3", "2"), "index 10: Transport (2) covers 6"),
        (RAW_BOARD.replace("1", "0")[:89] + "11" + "0" * 9, "index 89: Scoutship (1) is not one"),
        ("X-" + "0" * 98, "shows shots"),
        (b"0" * 5000, "not thousands"),
        (b"\x81", "not text"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_why_a_raw_board_is_refused(raw, cause):
    piped = isinstance(raw, bytes)
    status, verdict = outcome("verify", "--raw", "-" if piped else raw, stdin=raw)
    assert (status, verdict[:8]) == (1, "Failed: ")
    assert cause in verdict.splitlines()[0]


def test_checking_a_file_loads_no_heavy_library():
    command = [sys.executable, "-v", "-m", "battleship", "verify", "-"]
    done = subprocess.run(command, input=CLEAN, capture_output=True, text=True, check=True)
    assert done.stdout == PASSED
    assert "import 'click'" in done.stderr
    for library in ("pydantic", "rich", "numpy", "asyncio"):
        assert f"import '{library}'" not in done.stderr

"""The real commands, with little memory."""

import subprocess
import sys

import pytest

from battleship.cli import play
from tests.cli.boardfiles import run
from tests.harness.servers import BATTLESHIP

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS to be enforced")
MIB = 2**20


def refusal(*args, stdin=b"", memory=512 * MIB):
    done = subprocess.run(
        ["sh", "-c", f'ulimit -v {memory // 1024} && exec "$@"', "sh", *BATTLESHIP, *args],
        input=stdin,
        capture_output=True,
    )
    assert done.returncode == 1
    [message] = (done.stdout + done.stderr).decode().splitlines()
    return message


def test_millions_of_players():
    crowd = b"A\n1\n1\n1\n" + b"B\n1\n" * 2_500_000
    assert "at most 3,000,000 lines, not 5,000,004" in refusal("verify", "-", stdin=crowd)


def test_one_endless_line():
    line = b"0," * (60 * MIB)
    assert "line 1: a line has at most 1,000,000 characters" in refusal("verify", "-", stdin=line)


@pytest.mark.parametrize("command", ["verify", "display"])
def test_a_file_too_large_for_the_machine(command):
    assert "not enough memory" in refusal(command, "/dev/zero", memory=128 * MIB)


def test_boards_too_large_for_the_machine(tmp_path):
    ships = [f"{5000 - row}:A{row}:H" for row in range(4000)]
    options = ["--row=4000", "--col=5000", "--player=A", "--place", *ships]
    assert "not enough memory" in refusal("create", tmp_path / "big", *options, memory=128 * MIB)


def test_a_crowd_with_a_fleet_that_cannot_fit(tmp_path):
    options = ["--ships", "1", "32767", *["--player=A", "--random"] * 2000]
    assert "cannot fit" in refusal("create", tmp_path / "crowd", *options)


def test_playing_with_a_file_too_large_for_the_machine(monkeypatch):
    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr(play, "read_bytes", run_out)
    assert "not enough memory" in run("play", "--board", "big.txt", "--vs", "easy").stderr

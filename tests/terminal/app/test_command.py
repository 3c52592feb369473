"""`battleship play` as a process on a pseudo-terminal."""

import os
import select
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import battleship
from tests.harness import PATIENCE
from tests.harness.servers import BATTLESHIP

pty = pytest.importorskip("pty")

ENTER_FULL_SCREEN, LEAVE_FULL_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"


class Terminal:
    def __init__(self, process, master):
        self.process, self._master = process, master
        self.output = b""

    def read_until(self, wanted):
        while wanted not in self.output:
            assert select.select([self._master], [], [], PATIENCE)[0], self.output[-2000:]
            self.output += os.read(self._master, 1 << 16)

    def type(self, keys):
        os.write(self._master, keys)


@contextmanager
def terminal(*flags, **variables):
    master, slave = pty.openpty()
    usual = {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", "PYTHONIOENCODING": "utf-8"}
    process = subprocess.Popen(
        [*BATTLESHIP, "play", *flags],
        stdin=slave,
        stdout=slave,
        stderr=slave,
        env=os.environ | usual | variables,
        start_new_session=True,
    )
    try:
        yield Terminal(process, master)
    finally:
        process.kill()
        process.wait()
        os.close(master)
        os.close(slave)


def test_a_game_outlives_quitting_and_being_stopped_and_the_terminal_is_restored():
    with terminal("--vs", "easy") as first:
        first.read_until(b"Place your Carrier")
        first.type(b"r\r")
        first.read_until(b"Your turn")
        first.type(b"b4\r")
        first.read_until(b"You fire at B4")
        first.type(b"\x03q")
        first.read_until(b"is not over: run this command again")
        assert first.process.wait(PATIENCE) == 0
    with terminal() as second:
        second.read_until(b"You fire at B4")
        second.process.send_signal(signal.SIGTERM)
        second.read_until(b"is not over")
    for output in (first.output, second.output):
        assert output.rindex(ENTER_FULL_SCREEN) < output.rindex(LEAVE_FULL_SCREEN)


def test_a_shot_rule_added_to_the_table_is_offered_by_the_form_and_played(tmp_path):
    copy = shutil.copytree(Path(battleship.__file__).parent, tmp_path / "battleship")
    with (copy / "core/shot_rules.py").open("a") as table:
        table.write('SHOT_RULES["broadside"] = ShotRule("a gun a cell", sum, lambda *_: False)\n')
    down, left = b"\x1b[B", b"\x1b[D"
    with terminal(PYTHONPATH=str(tmp_path)) as shell:
        shell.read_until(b"Play the computer")
        shell.type(b"p")
        shell.read_until(b"shot a turn")
        shell.type(down * 4 + left * 5)  # the named rules come before the numbers 2 to 5
        shell.read_until(b"a gun a cell")
        shell.type(b"\r")
        shell.read_until(b"Place your Carrier")
        shell.type(b"r\r")
        shell.read_until(b"0 of 17 marked")


def test_a_bad_flag_is_an_error_on_the_restored_screen():
    with terminal("--vs", "[/]") as shell:
        shell.read_until(b"Error: '[/]' is not a level")
        assert shell.process.wait(PATIENCE) == 1
        assert shell.output.rindex(LEAVE_FULL_SCREEN) < shell.output.rindex(b"Error: ")


@pytest.mark.parametrize(
    ("flags", "variables"),
    [(["--plain"], {}), ([], {"TERM": "dumb"}), ([], {"PYTHONIOENCODING": "latin-1"})],
)
def test_line_mode_where_a_full_screen_is_not_wanted_or_possible(flags, variables):
    with terminal("--vs", "easy", *flags, **variables) as shell:
        shell.read_until(b"press Enter for a random fleet")
        assert ENTER_FULL_SCREEN not in shell.output


def wait_until_stopped(process):
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])


def test_ctrl_z_gives_the_terminal_back_and_the_game_goes_on_afterwards():
    with terminal("--vs", "easy") as shell:
        shell.read_until(b"Place your Carrier")
        shell.type(b"\x1a")
        shell.read_until(LEAVE_FULL_SCREEN)
        wait_until_stopped(shell.process)
        shell.output = b""
        shell.process.send_signal(signal.SIGCONT)
        shell.read_until(b"Place your Carrier")
        shell.type(b"r\r")
        shell.read_until(b"Your turn")

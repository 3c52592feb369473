"""The real commands: here, or `started` in a process of their own."""

import json
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from click.testing import CliRunner

from battleship.cli import main
from tests.harness import PATIENCE
from tests.harness.postgres import lacking
from tests.harness.servers import BATTLESHIP


def battleship(*words, status=0):
    done = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def arena(*words, games=1, jobs=1, status=0):
    return json.loads(
        battleship(
            "arena", *words, "--games", games, "--jobs", jobs, "--json", status=status
        ).stdout
    )


@contextmanager
def started(*words):
    command = [*BATTLESHIP, *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def results_of(process):
    output, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors, errors
    return json.loads(output)


class Misfits:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def __call__(self, *quirks):
        script = Path(__file__).with_name("misfit.py")
        return shlex.join([sys.executable, "-S", str(script), str(self.folder), *quirks])

    def count(self, kind):
        return len(list(self.folder.glob(f"{kind}*")))

    def alive(self):
        found = []
        for mark in (*self.folder.glob("bot-*"), *self.folder.glob("child-*")):
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(int(mark.name.partition("-")[2]))
                if process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found


class Piped:
    """Commands for `piped.py`, and what they have done."""

    def __init__(self, folder):
        self._folder = folder
        folder.mkdir()

    def __call__(self, name, *quirks):
        script = Path(__file__).with_name("piped.py")
        return shlex.join([sys.executable, "-S", str(script), str(self._folder / name), *quirks])

    def starts(self, name="*"):
        return sum(path.stat().st_size for path in self._folder.glob(f"{name}.starts"))

    def games(self, name="*"):
        return sum(path.stat().st_size for path in self._folder.glob(f"{name}.games"))


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            lacking(program)

"""The keys of every `--json` output, with the types of their values."""

import asyncio
import json
import shlex
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from battleship.cli import main
from tests.docs_examples import ROOT
from tests.harness.servers import BATTLESHIP
from tests.released.recorded import recorded
from tests.released.transcript import TRANSCRIPTS, Replay

# In these objects the keys are data, such as players' names.
KEYED_BY_DATA = (".fleets", ".histogram")
TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}
FAULTY_BOT = """
import socket, sys
server = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
fleet = "".join(row.ljust(10, "0") for row in "11 222 333 4444 55555".split()).ljust(100, "0")
for reply in (fleet, "0", "0"):
    server.recv(1024)
    server.send(reply.encode())
server.recv(1024)
"""


def keys_of(value, path=""):
    """Such as `.shots[].cell string`. A null tells no type, so it gives only the key."""
    found = {path}
    if isinstance(value, dict):
        for key, item in value.items():
            found |= keys_of(item, f"{path}.{'*' if path.endswith(KEYED_BY_DATA) else key}")
    elif isinstance(value, list):
        found = found.union(*(keys_of(item, f"{path}[]") for item in value))
    elif value is not None:
        found.add(f"{path} {TYPES[type(value)]}")
    return found


def check(name, output):
    assert set(recorded("json")[name]) - keys_of(json.loads(output)) == set()


@pytest.mark.usefixtures("first_seat_starts")
async def test_history_replay_and_top(serve, clock, opened, database):
    [path] = [path for path in TRANSCRIPTS if path.stem == "three-players-salvo"]
    await (replay := Replay(serve, clock, opened)).run(path)
    shutil.copy(ROOT / "tests/store/fixtures/version-1.db", rated := f"{database}.rated")
    for arguments in (
        ["history", "--db", rated],
        ["top", "--db", rated],
        ["replay", replay.stand_ins.reveal("GAME01"), "--server", replay.server.address],
    ):
        result = await asyncio.to_thread(CliRunner().invoke, main, [*arguments, "--json"])
        check(arguments[0], result.stdout)


@pytest.mark.parametrize("mode", ["practice", "round robin"])
def test_arena(tmp_path, mode):
    (bot := tmp_path / "bot.py").write_text(FAULTY_BOT)
    faulty = f"{shlex.join([sys.executable, str(bot)])} {{port}}"
    bots = ["easy"] if mode == "practice" else ["easy", faulty]
    options = ["--games=2", "--jobs=1", "--seed=1", "--save", "--json"]
    done = subprocess.run([*BATTLESHIP, "arena", *bots, *options], capture_output=True, check=True)
    check(f"arena {mode}", done.stdout)

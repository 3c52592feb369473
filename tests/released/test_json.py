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
from tests.harness.players import play_out
from tests.harness.servers import BATTLESHIP
from tests.released.recorded import RELEASES, recorded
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
    promised = {key for release in RELEASES for key in recorded(release, "json").get(name, ())}
    assert promised
    assert promised - keys_of(json.loads(output)) == set()


async def run(*arguments):
    result = await asyncio.to_thread(CliRunner().invoke, main, arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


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
        check(arguments[0], await run(*arguments, "--json"))


async def test_review_and_status(server):
    ann, where = await server.client("ann"), ["--server", server.address, "--json"]
    game = await ann.play("quick", vs="easy")
    check("status", await run("status", "--name=ann", f"--token={ann.token}", *where))
    await play_out(ann)
    check("review", await run("review", game.code, *where))


async def test_tournaments(server):
    where = ["--server", server.address, "--name=host"]
    check("tournament host", hosted := await run("tournament", "host", "swiss", *where, "--json"))
    code = json.loads(hosted)["code"]
    for name in ("ann", "ben"):
        await (await server.client(name)).enter(code)
    for words in (["start", code], ["result", code, "1", "ann"]):
        await run("tournament", *words, *where)
    check("tournament list", await run("tournament", "list", *where, "--json"))
    check("tournament show", await run("tournament", "show", code, *where, "--json"))


@pytest.mark.parametrize("mode", ["practice", "round robin"])
def test_arena(tmp_path, mode):
    (bot := tmp_path / "bot.py").write_text(FAULTY_BOT)
    faulty = f"{shlex.join([sys.executable, str(bot)])} {{port}}"
    bots = ["easy"] if mode == "practice" else ["easy", faulty]
    options = ["--games=2", "--jobs=1", "--seed=1", "--save", "--json"]
    done = subprocess.run([*BATTLESHIP, "arena", *bots, *options], capture_output=True, check=True)
    check(f"arena {mode}", done.stdout)

"""The manual's pages on writing a bot and on the arena, and the bots in docs/examples."""

import asyncio
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from battleship.arena.bots.faults import FaultKind
from battleship.client import Client
from tests.arena.running import arena, battleship
from tests.docs_examples import ROOT, code_blocks, console_steps
from tests.harness.players import RawBot

PAGE = "docs/bots/writing-a-bot.md"
ARENA = "docs/bots/arena.md"
EXAMPLES = ROOT / "docs/examples"
COMMANDS = [line for block in code_blocks(PAGE, "sh") for line in block.splitlines()]


@pytest.fixture(autouse=True)
def as_the_page_says(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def need_node_for(command):
    if "node " in command and not shutil.which("node"):
        assert os.environ.get("CI") != "true", "CI must have node, to run the JavaScript example"
        pytest.skip("node is not installed")


def run_briefly(command):
    need_node_for(command)
    words = shlex.split(command)[1:]
    return battleship(*words, *["--games", 6, "--jobs", 1] * (words[0] == "arena")).stdout


async def run_example(command):
    need_node_for(command)
    done = await asyncio.to_thread(subprocess.run, command.split(), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_page_shows_the_real_example():
    assert code_blocks(PAGE, "python") == [(EXAMPLES / "hunter.py").read_text()]


async def test_the_first_bot_gets_a_rating(server):
    output = await run_example(f"python3 hunter.py {server.address}")
    assert re.search(r"hunter has won \d of 5 games: rating \S+, place 1", output)


@pytest.mark.parametrize("command", ["python3 bare_bot.py", "node bare_bot.js"])
async def test_the_bare_bots_play_a_server_to_the_end(serve, command):
    server = await serve(raw_opponent="easy")
    await run_example(f"{command} {server.ports['raw']}")
    async with Client(server.address) as client:
        assert [game.reason for game in await client.history()] == ["sunk"]
    assert not server.stats.refusals


def test_the_javascript_bot_passes_the_check():
    assert "Passed" in run_briefly('battleship check "node bare_bot.js"')


def test_the_bare_bot_finds_its_port_in_the_environment():
    assert arena("python3 bare_bot.py", "easy")["faults"] == []


async def test_a_raw_bot_can_be_rated(server):
    bot = await RawBot.connect(server.ports["text"])
    bot.send(code_blocks(PAGE, "text")[0])
    while not (line := await bot.request()).startswith("WELCOME mybot "):
        assert line
    greeting = len(bot.heard)
    assert (await bot.play())[greeting] == "Board request"
    async with Client(server.address) as client:
        assert (await client.record("mybot")).rating is not None


@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands_run_with_no_fault(command):
    assert "battleship replay" not in run_briefly(command)


@pytest.mark.parametrize(("command", "shown"), console_steps(ARENA), ids=["one", "three", "check"])
def test_the_output_has_the_headings_shown(command, shown):
    def headings(text):
        return [re.findall("[a-z]+", part.splitlines()[0]) for part in text.split("\n\n")[:3]]

    output = run_briefly(command)
    assert output == shown if " check " in command else headings(output) == headings(shown)


def test_every_json_key_and_kind_of_fault_is_described(misfit):
    def keys(value):
        if isinstance(value, list):
            return {key for item in value for key in keys(item)}
        return {*value, *keys(list(value.values()))} if isinstance(value, dict) else set()

    found = keys([arena(misfit("crash")), arena("easy", "medium")]) | set(FaultKind)
    page = (ROOT / ARENA).read_text()
    assert not [key for key in found if f"`{key}`" not in page and not key.isdigit()]

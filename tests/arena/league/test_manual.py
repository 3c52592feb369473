"""docs/league.md, as a teacher would follow it."""

import re
import shlex
import subprocess

import pytest

from battleship.cli.league import command
from tests.arena.running import battleship, need
from tests.docs_examples import ROOT, code_blocks

PAGE = "docs/league.md"
*STEPS, CONFINED = [
    shlex.split(line)[1:]
    for block in code_blocks(PAGE, "sh")
    for line in block.replace("\\\n", "").splitlines()
]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_from_nothing_to_standings(classroom):
    need("node", "gcc")
    for words in STEPS:
        battleship(*words)
    rows = classroom.table()
    assert rows[0]["name"] == "easy"
    assert {row["name"] for row in rows[1:]} == {"ada", "bob", "cleo", "dev"}
    assert {(row["games"], row["forfeits"]) for row in rows} == {("80", "0")}
    page = (ROOT / PAGE).read_text()
    assert not [column for column in rows[0] if f"`{column}`" not in page]
    for name in re.findall(r"^\| `([\w./-]+)` \|", page, re.MULTILINE):
        assert (classroom.out / name.replace("NAME", "ada")).exists()


def test_every_option_is_described():
    page = (ROOT / PAGE).read_text()
    assert not [each.name for each in command.params[1:] if f"| `{each.opts[0]} " not in page]


@pytest.mark.parametrize("confined", [False, True])
def test_bubblewrap_keeps_a_bot_from_the_others_files(classroom, tmp_path, confined):
    need("bwrap", "gcc")
    if subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode:
        pytest.skip("this machine allows no namespaces")
    battleship("new-bot", "c", "class/cleo")
    (spy := classroom.folder / "spy").mkdir()
    secrets = [classroom.folder / "cleo/bot.c", "../cleo/bot.toml", classroom.out / "games.db"]
    prying = f"""
import os, sys
print("found", sum(map(os.path.exists, {list(map(str, secrets))!r})), file=sys.stderr)
os.system("touch {tmp_path}/defaced")
"""
    (spy / "bot.py").write_text(prying + (ROOT / "docs/examples/bare_bot.py").read_text())
    battleship(*CONFINED[: None if confined else 2], "--games", 2)
    assert [row["forfeits"] for row in classroom.table()] == ["0", "0"]
    assert f"found {0 if confined else 3}" in classroom.page("spy")
    assert (tmp_path / "defaced").exists() != confined

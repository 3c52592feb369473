"""docs/league.md, as a teacher would follow it."""

import re
import shlex

import pytest

from battleship.cli.league import command
from tests.arena.running import battleship, need
from tests.docs_examples import ROOT, code_blocks

PAGE = "docs/league.md"
STEPS = [
    shlex.split(line)[1:]
    for block in code_blocks(PAGE, "sh")
    for line in block.replace("\\\n", "").splitlines()
]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_from_nothing_to_standings(classroom, bubblewrap):
    need("node", "gcc")
    for words in STEPS:
        battleship(*words)
    rows = classroom.table()
    assert rows[0]["name"] == "easy"
    assert {row["name"] for row in rows[1:]} == {"ada", "bob", "cleo", "dev"}
    assert {(row["games"], row["forfeits"]) for row in rows} == {("80", "0")}
    page = (ROOT / PAGE).read_text()
    assert not [column for column in rows[0] if f"`{column}`" not in page]
    for name in re.findall(r"^\| `(\w[\w./-]*)` \|", page, re.MULTILINE):
        assert (classroom.out / name.replace("NAME", "ada")).exists()


def test_every_option_is_described():
    page = (ROOT / PAGE).read_text()
    assert not [
        each.name for each in command.params[1:] if not re.search(rf"\| `{each.opts[0]}\b", page)
    ]

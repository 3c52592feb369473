"""docs/organising/league.md, as a teacher would follow it."""

import re
import shlex

import pytest

from battleship.cli.league import command
from tests.arena.league import downloads
from tests.arena.running import battleship
from tests.docs_examples import ROOT, code_blocks

PAGE = "docs/organising/league.md"
REFERENCE = ROOT / "docs/organising/league-reference.md"
STEPS = [
    shlex.split(line)[1:]
    for block in code_blocks(PAGE, "sh")
    for line in block.replace("\\\n", "").splitlines()
]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_from_the_download_to_the_upload(classroom, bubblewrap, quick_checks, tmp_path):
    """With fewer fleets and games, and a library that is at hand."""
    students = ["Ada Lovelace", "Bob O'Neil", "Jo Park"]
    downloads.write(
        tmp_path,
        {
            "class.zip": downloads.zipped(downloads.moodle(names=students)),
            "worksheet.csv": downloads.moodle_sheet(),
            "requirements.txt": f"--no-index\n./{downloads.WHEEL_NAME}",
            downloads.WHEEL_NAME: downloads.wheel(),
        },
    )
    for words in STEPS:
        fewer = {"league": ["--fleets", 10, "--games", 2], "score": ["--fleets", 10]}
        # The starter fires at random, so it is short of any pass mark.
        battleship(*words, *fewer.get(words[0], []), status=int("--at-least" in words))
    marks = classroom.marks()
    assert (list(marks), {row["withdrawn"] for row in marks.values()}) == (students, {""})
    grades = {row["Full name"]: row["Grade"] for row in classroom.table("grades.csv")}
    assert float(grades["Jo Park"]) == pytest.approx(float(marks["Jo Park"]["score"]) / 5) != 0
    page = REFERENCE.read_text()
    columns = [*classroom.table()[0], *marks["Jo Park"]]
    assert not [name for name in columns if f"`{name.replace('easy', 'LEVEL')}`" not in page]
    for name in re.findall(r"^\| `([\w-]+[./][\w.]*)` \|", page, re.MULTILINE):
        assert (classroom.out / name.replace("NAME", "Jo-Park")).exists()


def test_every_option_is_described():
    page = REFERENCE.read_text()
    assert not [
        each.name for each in command.params[1:] if not re.search(rf"\| `{each.opts[0]}\b", page)
    ]

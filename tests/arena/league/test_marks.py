"""Scores, grade sheets, and the pages that go back to the students."""

import csv
import io
import json
import re
import zipfile

import pytest

from battleship.arena.contests.scoring import CLASSIC_MEANS, Mark, Scale, Shots
from battleship.arena.league.entries import Entry
from battleship.arena.league.libraries import Requirements
from battleship.arena.league.marks import Marked
from battleship.arena.league.settings import Settings
from battleship.arena.league.sheets import Sheet
from battleship.arena.league.submissions import Author
from battleship.core.errors import Malformed
from battleship.core.rules import CLASSIC
from tests.arena.league import downloads
from tests.arena.league.downloads import HUNTER, canvas_sheet, moodle_sheet, write, zipped
from tests.arena.running import battleship
from tests.docs_examples import ROOT

pytestmark = pytest.mark.usefixtures("quick_checks")


def score(*words, status=0):
    return json.loads(battleship("score", *words, "--json", status=status).stdout)


@pytest.mark.parametrize(
    ("scale", "shots", "expected"),
    [
        (Scale(), 100, 0),
        (Scale(), 70, 49.2),
        (Scale(), 30, 100),
        (Scale("easy", "medium"), 55, 49.5),
        (Scale(80.0, 40.0), 50, 75),
    ],
)
def test_the_scale(scale, shots, expected):
    assert scale.mark(Shots([shots - 1, shots + 1]), 2, CLASSIC, {}).score == expected


def test_the_scales_ends_are_the_levels_measured_means():
    page = (ROOT / "docs/playing/opponents.md").read_text()
    for level, mean in CLASSIC_MEANS.items():
        assert re.search(rf"^\| `{level}` \|[^|]*\| \**{mean} ±", page, re.MULTILINE)


def test_under_other_rules_the_ends_are_measured(classroom):
    options = "--rules", "quick", "--full", "medium"
    results = score("medium", "--fleets", 20, *options)
    assert (results["score"], results["full_shots"]) == (100, results["mean_shots"])
    classroom.write("ada", {"bot.py": HUNTER})
    classroom.play(*options, "--seed", 1, fleets=20)
    assert 0 < float(classroom.marks()["ada"]["score"]) <= 100
    assert "fewer shots" in classroom.play("--zero", "medium", status=1).stderr


def test_a_mark_owes_nothing_to_the_class_and_is_what_score_gives(classroom):
    classroom.write("ada", {"bot.py": HUNTER})
    classroom.play("--seed", 3, "--games", 2, fleets=30)
    alone = classroom.marks()["ada"]
    classroom.hand_in_three()
    classroom.write("late", {"bot.py": HUNTER})
    classroom.play("--level", "random", fleets=30, jobs=2)
    late = classroom.marks()["late"]
    assert (late["score"], late["checks_passed"], late["games_random"]) == (
        alone["score"],
        "7",
        "2",
    )
    seed = Settings(seed=3).seed_of_the_fleets
    words = classroom.folder / "late", "--fleets", 30, "--seed", seed, "--at-least"
    results = score(*words, late["score"])
    assert (results["score"], results["mean_shots"]) == (
        float(late["score"]),
        float(late["mean_shots"]),
    )
    assert not score(*words, results["score"] + 0.1, status=1)["passed"]
    assert "no games left" in classroom.play(fleets=30).stderr


def test_leaving_a_bad_game_gains_nothing(classroom, piped):
    classroom.hand_in("quitter", "quits-after=45")
    classroom.play("--level", "random", "--seed", 1, fleets=50)
    row = classroom.marks()["quitter"]
    assert (row["score"], row["mean_shots"], row["forfeits"]) == ("0.0", "100.00", "20")
    results = score(f"stdio:{piped('q', 'quits-after=45')}", "--seed", 1, status=1)
    assert (results["mean_shots"], results["stopped"]) == (100, "it forfeited 20 games in a row")


def test_an_entry_that_leaves_the_standings_still_gets_its_own_score(classroom):
    classroom.write("ada", {"bot.py": with_a_memory("assert games <= 5")})
    classroom.play("--level", "random", fleets=5)
    row = classroom.marks()["ada"]
    assert ("it forfeited" in row["withdrawn"], row["forfeits"]) == (True, "0")
    assert float(row["score"]) > 0


def test_a_slow_bot_has_a_budget_for_the_whole_game(classroom, piped):
    classroom.hand_in("slow", "thinks=0.1")
    classroom.play("--level", "random", "--budget", 0.5, fleets=1000)
    assert "used up its 0.5 s for a whole game" in classroom.marks()["slow"]["withdrawn"]
    assert piped.games("slow") == 3 + 1 + 3  # in the league, in the checks and at the fleets


def test_nothing_that_a_bot_saw_of_the_secret_fleets_comes_out(classroom):
    spy = HUNTER.replace(
        "request = line.strip()",
        "request = line.strip()\n        games = open('games', 'a+')\n"
        "        games.write('x' * (request == 'GameOver')); games.seek(0)\n"
        "        print(f'seen {len(games.read())};', file=sys.stderr)",
    )
    classroom.write("spy", {"bot.py": spy})
    classroom.play("--level", "random", "--games", 1, fleets=5)
    classroom.play("--games", 2, fleets=5)
    assert set(re.findall(r"seen (\d+);", classroom.page("spy"))) <= {"0", "1"}
    assert len(classroom.saved_games()) == 2


def test_a_students_page_names_no_classmate_and_no_id(classroom):
    students = "Ada Lovelace", "Bob O'Neil", "Finn Berg"
    write(classroom.folder, downloads.moodle(names=students))

    def pages(*options):
        classroom.play("--games", 2, "--level", "hard", *options, fleets=2)
        with zipfile.ZipFile(classroom.out / "feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}

    bobs = "Bob O'Neil_502_assignsubmission_file_/feedback.html"
    assert len(anonymous := pages()) == 3
    assert "classmate 2" in anonymous[bobs]
    assert not re.findall(r"Lovelace|Dreadnought|Finn|assignsub|[^.\d]50[123]\b", anonymous[bobs])
    assert "Finn Berg" in pages("--names")[bobs]


def test_the_class_gets_the_organisers_libraries_and_no_students(classroom, tmp_path):
    wanted = {
        "bot.py": "import torchlight\n" + HUNTER,
        "requirements.txt": f"../../{downloads.WHEEL_NAME}",
    }
    classroom.write("jo", wanted)
    write(
        tmp_path, {downloads.WHEEL_NAME: downloads.wheel(), "bad.txt": "--no-index\nnothing-such"}
    )
    write(tmp_path, {"all.txt": "--no-index\n-r more.txt", "more.txt": f"./{downloads.WHEEL_NAME}"})
    assert "needs the library torchlight" in classroom.play(fleets=2).stdout
    assert (
        "nothing-such"
        in classroom.play("--requirements", tmp_path / "bad.txt", fleets=2, status=1).stderr
    )
    classroom.play("--requirements", tmp_path / "all.txt", fleets=2)
    classroom.play(fleets=3)
    assert (classroom.marks()["jo"]["withdrawn"], classroom.marks()["jo"]["forfeits"]) == ("", "0")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_requirements_as_pip_freeze_and_editors_save_them(tmp_path, encoding):
    text = "# für alle\r\nnumpy==2.0  # arrays\r\n\r\nBattleship @ file:///x\r\nbattleship-x\r\n"
    write(tmp_path, {"r.txt": text.encode(encoding)})
    assert Requirements.read(tmp_path / "r.txt").lines == ("numpy==2.0", "battleship-x")


def filled(text, assignment="", author=("501", "Ada Lovelace")):
    who, warnings = Author(*author, ""), []
    marked = Marked(Entry("a", who.name), who, Mark(62.5, 0, 0, 0, 0, 0), [], [], False)
    data = Sheet(text, assignment).filled([marked], warnings.append)
    return data.decode("utf-8-sig"), warnings


def rows(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("text", "assignment", "row", "column"),
    [
        (moodle_sheet()[1:], "", 1, 4),
        (canvas_sheet(), "battleship", 3, 6),
        (canvas_sheet(), "72", 3, 6),
    ],
)
def test_a_sheet_changes_only_in_the_students_grade(text, assignment, row, column):
    expected = rows(text)
    expected[row][column] = "12.50"
    assert rows(filled(text, assignment)[0]) == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (
            'ID,Name,Status,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in501,A,-,,"20,00",Ja',
            '"12,50","20,00"',
        ),
        ("sep=;\nIdentifier;Full name;Grade;Maximum Grade\n\nParticipant 501;A;3;20", "A,12.50,20"),
        ("Student;ID;Section;Bots (7)\n    Points Possible;;;20,00\nL, A;501;x;", "501;x;12,50"),
        ("Bots (7),ID,Section,Student\n20,,,Points Possible\n,501.0,x,A", "12.50,501.0"),
        ("LastName,FirstName,ID,Bots (7)\n    Points Possible,,,20\nL,A,501,EX", "501,EX"),
    ],
)
def test_sheets_in_other_languages_and_forms(text, line):
    assert line in filled(text)[0]


def test_a_groups_mark_goes_to_its_members_and_not_to_whoever_has_its_number():
    text = "Identifier,Group,Grade,Maximum grade\nParticipant 7,Blue,,20\nParticipant 8,Red,,20"
    assert [row[2] for row in rows(filled(text, author=("7", "Red"))[0])[1:]] == ["", "12.50"]


def test_canvas_students_get_their_names_from_the_sheet(classroom, tmp_path):
    write(classroom.folder, downloads.canvas(["Bob O'Neil"]))
    write(tmp_path, {"sheet.csv": canvas_sheet()})
    classroom.play("--grades", tmp_path / "sheet.csv", "--assignment", 72, fleets=1)
    assert classroom.marks()["O'Neil, Bob"]["id"] == "502"


def test_another_assignments_sheet_is_noticed():
    _, warnings = filled(moodle_sheet(), author=("9", "Zed"))
    assert warnings[0] == "Not in the grade sheet: Zed."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,mark,year\nAda,,2", "neither Moodle's"),
        (canvas_sheet(), "The sheet has: Quiz (71), Battleship (72)"),
        ("Student,ID,Bots (7)\nPoints Possible,,0.00\nA,501,", "must be above 0"),
        ("Identifier,Name,Grade,Scale\nParticipant 1,A,,Fair", "has a scale"),
    ],
)
def test_a_sheet_that_cannot_be_filled_is_explained(text, cause):
    with pytest.raises(Malformed, match=re.escape(cause)):
        Sheet(text)


def test_a_bad_sheet_is_refused_before_anything_is_played(classroom, piped, tmp_path):
    classroom.hand_in_three()
    write(tmp_path, {"a.xlsx": zipped({"a": ""}), "a.csv": ""})
    for name, cause in ("a.xlsx", "is a workbook"), ("a.csv", "neither Moodle's"):
        assert cause in classroom.play("--grades", tmp_path / name, fleets=1, status=1).stderr
    assert piped.starts() == 0


def with_a_memory(before_each_game):
    """`games` is how many it has begun in this copy, in any process."""
    return HUNTER.replace(
        "request = line.strip()",
        "request = line.strip()\n        if request == 'Board request':\n"
        "            with open('games', 'a') as file: file.write('x')\n"
        f"            games = len(open('games').read()); {before_each_game}",
    )


def test_a_bot_brings_nothing_from_other_games_to_its_mark(classroom):
    classroom.write("ada", {"bot.py": with_a_memory("assert games <= 3")})
    classroom.play("--level", "random", "--games", 3, fleets=3)
    assert classroom.marks()["ada"]["forfeits"] == "0"
    classroom.play("--games", 6, fleets=3)
    classroom.play(fleets=6)
    assert classroom.marks()["ada"]["forfeits"] == "0"


def test_what_a_bot_writes_in_a_long_league_does_not_cost_its_mark(classroom, monkeypatch):
    monkeypatch.setattr("battleship.arena.league.field.MOST_WRITTEN", 1)
    monkeypatch.setattr("battleship.arena.league.disk._WORTH_MEASURING", -1)
    diary = "open('diary', 'a').write('x' * 80_000)"
    classroom.write("ada", {"bot.py": with_a_memory(diary)})
    classroom.play("--level", "random", "--games", 200, fleets=5)
    row = classroom.marks()["ada"]
    assert "wrote more than" in row["withdrawn"]
    assert float(row["score"]) > 0


def test_a_bot_that_keeps_a_file_does_not_race_itself_for_its_mark(classroom):
    alone = "import fcntl\nfcntl.flock(lock := open('lock', 'w'), fcntl.LOCK_EX | fcntl.LOCK_NB)\n"
    classroom.write("ada", {"bot.py": alone + HUNTER})
    classroom.play("--games", 0, fleets=110, jobs=2)
    assert classroom.marks()["ada"]["forfeits"] == "0"
    assert score(classroom.folder / "ada", "--fleets", 10)["forfeits"] == 0


def test_a_language_that_the_organiser_lacks_gives_no_mark_rather_than_0(
    classroom, monkeypatch, tmp_path
):
    write(classroom.folder, downloads.moodle(names=["Hal Kim"]))
    write(tmp_path, {"sheet.csv": moodle_sheet()})
    monkeypatch.setenv("PATH", str(tmp_path))
    output = classroom.play("--grades", tmp_path / "sheet.csv", fleets=2).stdout
    assert "this machine has no node" in output
    assert "Without a mark: Hal Kim." in output
    assert classroom.marks()["Hal Kim"]["score"] == ""
    assert {row["Grade"] for row in classroom.table("grades.csv")} == {""}


@pytest.mark.parametrize(
    ("headings", "group", "in_the_download"),
    [
        ("Identifier,Full name,Status,Group,Grade,Maximum grade", "Ann & Bo's", "Ann  Bos"),
        ("Identifier,Full name,Status,Group,Grade,Maximum grade", "a_b: c/d", "a b cd"),
        ("ID,Name,Status,Gruppe,Bewertung,Bestwertung", "Rot", "Rot"),
    ],
)
def test_a_group_is_found_as_moodle_spells_it_in_any_language(headings, group, in_the_download):
    text = f"{headings}\nParticipant 7,A,-,Blue,,20\nParticipant 8,B,-,{group},,20"
    done = rows(filled(text, author=("7", in_the_download))[0])
    assert [row[4] for row in done[1:]] == ["", "12.50"]


def test_a_student_with_two_entries_gets_neither_mark_and_one_with_none_is_named():
    marks = [
        Marked(Entry(key, key), Author("501", "Ada", ""), Mark(50, 0, 0, 0, 0, 0), [], [], False)
        for key in ("old", "new")
    ]
    warnings = []
    done = Sheet("\n".join(moodle_sheet()[1:].split("\n")[:3])).filled(marks, warnings.append)
    assert [row[4] for row in rows(done.decode())[1:]] == ["", ""]
    assert warnings == [
        "Left alone in the grade sheet, with more than one entry: Ada Lovelace (old, new).",
        "Left alone in the grade sheet, with no entry: Bob O'Neil.",
    ]


def test_the_organiser_is_not_told_to_install_the_built_in_levels(classroom, bubblewrap):
    classroom.write("eve", {"bot.py": "import battleship.ai\n" + HUNTER})
    output = classroom.play_confined(fleets=2).stdout
    assert "it imports battleship.ai, which an entry may not use" in output
    assert "--requirements" not in output

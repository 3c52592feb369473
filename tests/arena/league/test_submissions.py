"""Downloads as the sites make them, and archives as students make them."""

import zipfile
from functools import partial

import pytest

from battleship.arena.bots import archives
from battleship.arena.league.entries import read_entries
from battleship.arena.league.submissions import submissions_in
from tests.arena.league import downloads
from tests.arena.league.downloads import HUNTER, IDS, WORK, squashed, tarred, write, zipped
from tests.arena.running import battleship, need

LAYOUTS = {
    "Moodle": (downloads.moodle, "Bob O'Neil_502_assignsubmission_file_/feedback.html"),
    "Moodle 4.1": (
        partial(downloads.moodle, "/"),
        "Bob O'Neil_502_assignsubmission_file/feedback.html",
    ),
    "Moodle, flat": (
        partial(downloads.moodle, "_"),
        "Bob O'Neil_502_assignsubmission_file_feedback.html",
    ),
    "Canvas": (downloads.canvas, "oneilbob_LATE_502_9502_feedback.html"),
    "Classroom": (downloads.classroom, "sea-battle-oneilbob-dev/feedback.html"),
}


@pytest.fixture
def read(tmp_path):
    def read(contents, *, packed=True):
        write(tmp_path, {"all.zip": zipped(contents)}) if packed else write(
            tmp_path / "all", contents
        )
        path = tmp_path / ("all.zip" if packed else "all")
        with submissions_in(path, tmp_path / "out", read.warnings.append) as found:
            return {e.author.id: e for e in read_entries(found, [], tmp_path / "out")}

    read.warnings = []
    return read


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_each_students_id_and_bot(read, layout, packed):
    need("node", "javac", "gcc", "cargo")
    contents, page = LAYOUTS[layout]
    entries = read(contents(), packed=packed)
    ids = {f"{squashed(n)}-dev" if layout == "Classroom" else str(IDS[n]): n for n in WORK}
    assert {key: (e.withdrawn, e.bot.stdio) for key, e in entries.items()} == dict.fromkeys(
        ids, (None, True)
    )
    assert page in {entry.author.page for entry in entries.values()}
    if "Moodle" in layout:
        assert {key: entry.student for key, entry in entries.items()} == ids
    assert len(read.warnings) == (layout != "Classroom")


def test_what_works_at_home_plays(classroom, bubblewrap):
    need("node", "javac", "gcc", "make", "cargo")
    write(classroom.folder, downloads.canvas())
    output = classroom.play_confined("--games", 1, jobs=2).stdout
    assert [(row["games"], row["forfeits"]) for row in classroom.table()[:9]] == [("8", "0")] * 9
    assert "parkjo: it needs the library torchlight," in output
    assert "An unchanged starter: kimhal, müllercleo, oneilbob." in output
    assert "but for comments and names: Dreadnought, novakida." in output


def test_canvas_files_get_back_the_names_that_they_had_at_home(read):
    uploads = {"Bot-2.py": "import aim; 'deep-3.txt'", "aim (1)-1.py": "", "deep-3.txt": ""}
    uploads |= {"book-1.txt": "", "book-2.txt": ""}
    [entry] = read(
        {f"LATE_anon_x7Yq2_{n}_{name}": uploads[name] for n, name in enumerate(uploads)}
    ).values()
    names = {path.name for path in entry.bot.source.iterdir()}
    assert names == {"Bot.py", "aim.py", "deep-3.txt", "book-1.txt", "book-2.txt"}
    assert entry.author.id == "anon_x7Yq2"


def test_a_plain_folder_is_not_taken_for_a_sites(read):
    bot = zipped({"bot.py": HUNTER})
    contents = {
        "team-1/bot.py": "",
        "team-2/bot.py": "",
        "cy.zip": bot,
        "di_2024_10_final.zip": bot,
    }
    assert set(read(contents, packed=False)) == {"team-1", "team-2", "cy", "di_2024_10_final"}


def test_clones_are_known_in_a_folder_of_any_name(read):
    contents = {
        f"hw-3-{login}/{file}": "" for login in ("ann-b", "anna") for file in (".git/HEAD", "a.py")
    }
    assert set(read(contents, packed=False)) == {"ann-b", "anna"}


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"bot.py": ""})


def locked():
    data = bytearray(zipped({"bot.py": ""}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", zipped({"../../../../escaped.py": ""}), "leads out of the folder"),
        ("a.zip", zipped({"..\\..\\..\\..\\escaped.py": ""}), "leads out of the folder"),
        ("a.tgz", tarred({"x/../../../../../escaped.py": ""}), "leads out of the folder"),
        ("a.zip", zipped({"big": "0" * (2 << 20)}), "it has more than"),
        ("a.zip", zipped({f"{number}.py": "" for number in range(60)}), "it has more than"),
        ("a.zip", zipped({"a/" * 45 + "bot.py": ""}), "too deep"),
        ("a.zip", zipped({"a": "", "a/b": ""}), "both a file and a folder"),
        ("a.zip", nested(4), "more than 3 deep"),
        ("a.zip", zipped({"bot.py": HUNTER})[:-30], "it is damaged"),
        ("a.tar.gz", tarred({"bot.py": HUNTER})[:300], "it is damaged"),
        ("a.zip", locked(), "needs a password"),
        ("a.rar", b"Rar!", "pack it as a zip file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_harms_only_its_own_entry(read, tmp_path, monkeypatch, name, data, cause):
    monkeypatch.setattr(archives, "MOST_FILES", 50)
    monkeypatch.setattr(archives, "MOST_MEGABYTES", 1)
    venv = {f".venv/lib/{number}.py": "" for number in range(60)}
    entries = read({f"bad/{name}": data, "good/a.zip": zipped(venv | {"b.zip": nested(2)})})
    assert cause in entries["bad"].withdrawn
    assert entries["good"].bot
    assert not list(tmp_path.rglob("escaped.py"))


def test_a_link_in_an_archive_is_left_out_and_an_archive_beside_a_program_stays_shut(read):
    link = zipfile.ZipInfo("ada/answers")
    link.external_attr = 0o120777 << 16
    entries = read({link: "../bob", "ada/bot.py": "", "ada/data.zip": nested(1), "bob/a.py": ""})
    assert {path.name for path in entries["ada"].bot.source.iterdir()} == {"bot.py", "data.zip"}


def test_a_student_can_try_the_very_file_that_they_hand_in(tmp_path):
    write(tmp_path, downloads.uploads("Gia Rossi"))
    assert "hw scores" in battleship("score", tmp_path / "hw.zip", "--fleets", 2).stdout


@pytest.mark.parametrize(
    ("uploads", "left"),
    [
        ({"99_bot.py": "old", "100_bot-1.py": HUNTER}, {"bot.py"}),
        ({"99_bot-1.py": "GameOver", "100_bot-2.py": HUNTER}, {"bot.py"}),
        ({"99_bot.py": "old", "100_bot.py": HUNTER}, {"bot.py"}),
        ({"9_a-1.zip": nested(1), "10_a-2.zip": zipped({"bot.py": HUNTER})}, {"bot.py"}),
        ({"1_bot.py": HUNTER, "2_a-1.py": "", "3_a-2.py": ""}, {"bot.py", "a-1.py", "a-2.py"}),
    ],
)
def test_canvas_unpacked_over_an_earlier_download_gives_the_resubmission(read, uploads, left):
    contents = {f"leeann_501_{name}": data for name, data in uploads.items()}
    source = read(contents, packed=False)["501"].bot.source
    assert {path.name for path in source.glob("*.py")} == left
    assert (source / "bot.py").read_text() == HUNTER


def test_a_script_beside_a_packed_bot_is_not_taken_for_the_bot(read):
    work = {"ada/mine.zip": zipped({"bot.py": HUNTER}), "ada/charts.py": "import matplotlib"}
    assert read(work | {"bob/a.py": ""})["ada"].bot.words[1] == "./bot.py"

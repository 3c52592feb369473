"""Folders as students hand them in."""

import os

import pytest

from battleship.arena.bots.folders import copy_folder, fingerprint, read_folder, remove_copy
from battleship.core.errors import Malformed
from tests.arena.running import battleship, need

TOML = 'name = "Zoë"\nrun = "./go"\ntalks = "stdio"\n'


@pytest.fixture
def handed_in(tmp_path):
    def write(files):
        (folder := tmp_path / "ada").mkdir(exist_ok=True)
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return folder

    return write


@pytest.mark.parametrize(
    ("files", "started"),
    [
        ({"mine.py": "", "notes.txt": "", "__MACOSX/._mine.py": ""}, "./mine.py"),
        ({"unzipped/again/mine.py": ""}, "./mine.py"),
        ({"bot.py": "", "helper.py": "if __name__ == '__main__': test()"}, "./bot.py"),
        ({"a.py": "", "b.py": "if __name__ == '__main__': play()", "venv/c.py": ""}, "./b.py"),
        (
            {"x/Ada.java": "package x;\nclass Ada { void main() {} }", "x/B.java": "", "y": ""},
            "x.Ada",
        ),
        ({"ada.c": "int main() {}", "ships.c": "", "ships.h": ""}, "./bot.out"),
    ],
)
def test_a_lone_program_is_recognised_and_given_its_port(handed_in, files, started):
    need(*{"x.Ada": ["javac"], "./bot.out": ["gcc"]}.get(started, []))
    bot = read_folder(handed_in(files))
    assert (bot.name, bot.words[-2:], bot.stdio) == ("ada", (started, "{port}"), False)


PLAYS = "import sys\nfor line in sys.stdin: line == 'Board request'\n"


@pytest.mark.parametrize(
    ("files", "home", "ends"),
    [
        ({"bot/bot.toml": TOML, "report.pdf": "", "charts.py": ""}, "bot", "./go"),
        ({"bot.py": PLAYS, "old/bot.toml": TOML}, "", "./bot.py"),
        ({"src/a.py": PLAYS, "docs/Makefile": "", "docs/conf.py": ""}, "", "./src/a.py"),
        ({"src/a.py": PLAYS + "open('book.txt')", "book.txt": ""}, "", "./src/a.py"),
        ({"src/a.py": PLAYS + "open('src/b')", "src/b": ""}, "", "./src/a.py"),
        ({"sea/main.py": "from . import aim\n" + PLAYS, "sea/aim.py": ""}, "", "sea.main"),
        ({"a.py": PLAYS, "env/pyvenv.cfg": "", "env/bin/main.py": ""}, "", "./a.py"),
        ({"a.py": PLAYS, "bot.toml": 'run = ".venv/bin/python a.py"'}, "", "python3 a.py"),
        ({"a.py": PLAYS, "bot.toml": 'run = "py a.py"'}, "", "python3 a.py"),
    ],
)
def test_a_bot_is_started_where_and_as_its_author_would(handed_in, files, home, ends):
    bot = read_folder(folder := handed_in(files))
    assert (bot.source, bot.words[-1], bot.stdio) == (folder / home, ends, True)


def test_a_socket_bot_that_also_reads_its_input_gets_its_port(handed_in):
    assert read_folder(handed_in({"a.py": "import os, socket\ninput()"})).words[-1] == "{port}"


@pytest.mark.parametrize(
    "files",
    [
        {"bot.toml": TOML.encode("utf-8-sig")},
        {"bot.toml": TOML.replace("\n", "\r\n").encode("cp1252")},
        {"Bot.toml.txt": TOML.encode("utf-16")},
        {"bot.toml": TOML.replace("talks", "Talks").replace("stdio", "STDIO ")},
    ],
)
def test_settings_as_editors_save_them(handed_in, files):
    bot = read_folder(handed_in(files))
    assert (bot.name, bot.words[-1], bot.stdio) == ("Zoë", "./go", True)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "there is no program in the folder"),
        ({"bot.zip": ""}, "only bot.zip"),
        ({"a.py": "", "b.py": ""}, "any of a.py, b.py could be the bot"),
        ({"a.py": "", "b.c": ""}, "files in Python and C"),
        ({"bot.toml": "talks = stdio"}, "with the quotes"),
        ({"bot.toml": "name = “Ada”"}, "quotes are curly"),
        ({"bot.toml": 'run = ".\\bot"'}, "in place of a backslash"),
        ({"bot.toml": 'talks = "pipe"'}, 'must be "socket" or "stdio"'),
        ({"bot.toml": 'command = "x"'}, "has no key 'command'"),
    ],
)
def test_what_cannot_be_run_is_explained(handed_in, files, cause):
    with pytest.raises(Malformed) as error:
        read_folder(handed_in(files))
    assert cause in str(error.value)


def test_only_a_real_change_is_a_resubmission(handed_in):
    first = fingerprint(folder := handed_in({"bot.py": "a"}))
    os.utime(folder / "bot.py", (0, 0))
    assert fingerprint(handed_in({".DS_Store": "x", "__pycache__/bot.pyc": "x"})) == first
    assert fingerprint(handed_in({"bot.py": "b"})) != first


def test_a_copy_replaces_the_last_and_keeps_only_links_within_it(handed_in, tmp_path):
    folder, copy = handed_in({"src/bot.py": "a", ".git/x": ""}), tmp_path / "copies" / "ada"
    links = {"near": "src/bot.py", "far": folder / "src/bot.py", "circle": "circle"}
    for name, end in (links | {"all": tmp_path, "via": "all/copies", "old": ".git/x"}).items():
        (folder / name).symlink_to(end)
    copy_folder(folder, copy)
    (copy / "built").mkdir(mode=0o500)
    copy_folder(folder, copy)
    assert {path.name for path in copy.iterdir()} == {"src", *links}
    assert (copy / "near").resolve() == (copy / "far").resolve() == copy / "src/bot.py"
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize("name", ["bot.py", "bot.toml"])
def test_a_link_that_leads_out_is_not_read(handed_in, tmp_path, name):
    (tmp_path / "answers").write_text("the answers")
    ((folder := handed_in({})) / name).symlink_to("../answers")
    with pytest.raises(Malformed) as error:
        read_folder(folder)
    assert str(error.value) == (
        f"{name} is a link that leads out of the folder, and there is no program in the folder"
    )


def test_a_copy_is_removed_whatever_a_bot_has_left_in_it(tmp_path, monkeypatch):
    (mine := tmp_path / "mine").mkdir()
    mine.chmod(0o755)
    (mine / "marks").touch()
    (copy := tmp_path / "copy").mkdir()
    (copy / "link").symlink_to(mine)
    monkeypatch.chdir(copy)
    for _ in range(1500):
        os.mkdir("deeper")  # noqa: PTH102
        os.chdir("deeper")
    os.chdir(tmp_path)
    copy.chmod(0)
    remove_copy(copy)
    assert sorted(tmp_path.rglob("*")) == [mine, mine / "marks"]
    assert mine.stat().st_mode & 0o777 == 0o755


def test_a_build_that_fails_stops_the_arena_with_its_log(handed_in):
    folder = handed_in({"bot.toml": 'build = "echo no rule; exit 2"\nrun = "./bot"'})
    error = battleship("arena", folder, status=1).stderr
    assert "the build of ada exited with status 2" in error
    assert error.endswith("\nno rule\n")

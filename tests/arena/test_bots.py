import pytest

from battleship.arena.bots.arguments import parse_bots
from battleship.arena.bots.specs import BuiltIn, Manual
from battleship.core.errors import Malformed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, mode in {"bot.py": 0o600, "my, bot": 0o700, "hard": 0o700, "mine": 0o700}.items():
        (tmp_path / name).touch(mode)


def test_levels_and_ports():
    assert parse_bots(["Hard", "listen:4000", "hard"]) == [
        BuiltIn("hard", "hard"),
        Manual("port-4000", 4000),
        BuiltIn("hard-2", "hard"),
    ]


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("env -u X bot.py {port}", "bot.py", ("env", "-u", "X", "bot.py", "{port}")),
        ("env -m my.bot", "my.bot", ("env", "-m", "my.bot")),
        ("./my, bot", "my-bot", ("./my, bot",)),
        ("'./my, bot' 'a b'", "my-bot", ("./my, bot", "a b")),
        ("./hard", "hard-2", ("./hard",)),
        ("env " + "x" * 5000, "env", ("env", "x" * 5000)),
    ],
    ids=range(6),
)
def test_a_command_is_named_after_what_it_runs(text, name, words):
    [bot] = parse_bots([text])
    assert (bot.name, bot.words) == (name, words)


def test_a_home_folder_is_understood(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert parse_bots(["~/mine"])[0].words == (str(tmp_path / "mine"),)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["hrad"], "there is no command 'hrad'. A bot is a level (random, easy"),
        (["bot.py"], 'like "python3 bot.py"'),
        (["mine"], "write ./mine"),
        ([" "], "is empty"),
        (["env 'bot.py"], "no closing quotation"),
        (["listen:"], "needs a port"),
        (["listen:0"], "needs a port"),
        (["listen:65536"], "needs a port"),
        (["listen:4000", "LISTEN:4000"], "a port of its own"),
    ],
)
def test_mistakes_are_explained(texts, message):
    with pytest.raises(Malformed) as error:
        parse_bots(texts)
    assert message in str(error.value)

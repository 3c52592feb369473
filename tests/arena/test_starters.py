"""`battleship new-bot`."""

import pytest

from tests.arena.running import arena, battleship, need

NEEDS = {"python": [], "javascript": ["node"], "Java": ["javac"], "c": ["gcc"], "c++": ["g++"]}
UNUSUAL = "russian size=9x14"


@pytest.mark.parametrize("language", NEEDS)
def test_a_starter_plays_without_a_fault_under_unusual_rules(language, tmp_path):
    need(*NEEDS[language])
    battleship("new-bot", language, folder := tmp_path / "my bot")
    written = sorted(folder.iterdir())
    results = arena(folder, "easy", "--rules", UNUSUAL, games=6)
    assert (results["faults"], results["bots"][0]["name"]) == ([], "my-bot")
    assert results["rules"].startswith("size=9x14")
    assert sorted(folder.iterdir()) == written


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_java_saved_on_windows_builds(encoding, tmp_path):
    need("javac")
    battleship("new-bot", "java", tmp_path)
    source = tmp_path / "Bot.java"
    saved = f"package school; // J\u00f6rg\n{source.read_text()}".encode(encoding)
    source.write_bytes(saved)
    assert arena(tmp_path, "easy", games=1)["faults"] == []
    assert source.read_bytes() == saved


def test_no_work_is_overwritten(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    assert "is not empty" in battleship("new-bot", "python", tmp_path, status=1).stderr
    assert (tmp_path / "bot.py").read_text() == "mine"

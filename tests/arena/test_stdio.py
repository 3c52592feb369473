"""Bots on standard input and output, and the arena's options for a bot's author."""

import sys

import pytest

from tests.arena.running import arena, battleship


@pytest.mark.parametrize(("quirks", "processes"), [([], 1), (["one-game"], 4)])
def test_a_process_plays_on_unless_it_exits(piped, quirks, processes):
    results = arena(f"ada=stdio:{piped('ada', *quirks)}", f"stdio:{piped('b', 'waste=2')}", games=4)
    assert results["faults"] == []
    assert [(bot["name"], bot["wins"]) for bot in results["bots"]] == [("ada", 4), ("piped.py", 0)]
    assert piped.starts("ada") == processes


@pytest.mark.parametrize(
    ("quirk", "words"),
    [("no-flush", "forgot to flush"), ("no-line-break", "did not end its answer with a line")],
)
def test_an_answer_that_is_held_back_is_explained(piped, waits, quirk, words):
    waits(grace=0.1, start=3, glance=5)
    output = battleship("check", f"stdio:{piped('a', quirk)}", "--clock", 0.1, status=1).stdout
    assert words in output
    assert output.count("FAILED") == 1


def test_debug_lines_among_the_answers_are_explained_and_cost_no_game(piped):
    results = arena(f"stdio:{piped('a', 'debug')}", f"stdio:{piped('b', 'waste=2')}")
    [fault] = results["faults"]
    assert (fault["kind"], fault["forfeit"], fault["answered"]) == (
        "stdout",
        False,
        "thinking hard",
    )
    assert "print debug lines to standard error" in fault["what"]
    assert results["bots"][0]["wins"] == 1


def test_debug_output_is_kept_for_every_game(piped, tmp_path):
    arena(f"ada=stdio:{piped('a', 'says=hello')}", "easy", "--logs", tmp_path / "logs", games=2)
    logs = {path.name: path.read_text() for path in (tmp_path / "logs").iterdir()}
    assert logs == {"ada-game-1.log": "hello\n", "ada-game-2.log": "hello\n"}


@pytest.mark.parametrize("kind", ["", "stdio:"])
def test_a_mistyped_script_stops_the_run_at_once(kind):
    done = battleship("arena", f"{kind}{sys.executable} bto.py", "easy", "--jobs", 1, status=1)
    assert "never answered" in done.stderr
    assert "bto.py" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(("rules", "cause"), [("salvo", "one shot"), ("players=3", "two players")])
def test_rules_that_the_raw_protocol_cannot_carry(rules, cause):
    assert cause in battleship("arena", "easy", "--rules", rules, status=2).stderr

import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from battleship.cli.play import load_layout
from battleship.core import BattleshipError, Game, Illegal, Rules
from battleship.core.rules import PRESETS
from tests.cli.boardfiles import outcome, run
from tests.core.boardfile.samples import CLEAN, with_line


@pytest.fixture
def load(tmp_path):
    def load(text=CLEAN, player=None):
        (file := tmp_path / "game.txt").write_text(text, encoding="utf-8")
        return load_layout(str(file), player)

    return load


def test_size_and_fleet_come_from_the_first_player(load):
    layout = load()
    assert layout.rules == "size=3x4 fleet=2,3"
    assert str(layout.board_for(Rules.parse(layout.rules))) == "1100" + "0000" + "0222"


def test_ships_take_the_games_ids(load):
    rules = Rules.parse("salvo players=3 size=3x4 fleet=Long:3,Short:2")
    assert str(load().board_for(rules)) == "2200" + "0000" + "0111"


@pytest.mark.parametrize("asked", ["Bob", "bob", " BOB"])
def test_a_player_is_chosen_by_name(load, asked):
    assert load(player=asked).player == "Bob"


def test_an_exact_name_wins(load):
    assert load(with_line(1, "bob"), "Bob").player == "Bob"


@pytest.mark.parametrize(
    ("text", "player", "cause"),
    [
        (CLEAN, "Eve", "has no player 'Eve', only 'Alice', 'Bob'"),
        (with_line(1, "Bob"), "Bob", "has 2 players called 'Bob'"),
        (with_line(4, "2,0,2,0"), None, "not a valid board file: line 4, player 'Alice': ship 2"),
        ("", None, "not a valid board file: line 1: the file is empty"),
        ("A\n1\n27\n1" + ",0" * 26, None, "are 1x27, and a game's are at most 26x26"),
    ],
)
def test_a_file_that_gives_no_layout(load, text, player, cause):
    with pytest.raises(BattleshipError, match=f"game.txt.*{cause}"):
        load(text, player)


def test_a_missing_file(tmp_path):
    with pytest.raises(BattleshipError, match="cannot read"):
        load_layout(str(tmp_path / "gone"), None)


@pytest.mark.parametrize(
    ("rules", "differences"),
    [
        ("size=4x3 fleet=2,3", "it is 3x4 and the game is 4x3"),
        ("size=3x4 fleet=2", "the game has no ship of length 3"),
        ("size=3x4 fleet=2,3 touch=no", "the game has touch=no, but ship 3 touches ship 2 at C1"),
        (
            "classic",
            "it is 3x4 and the game is 10x10; it lacks the game's ships of length 4, 5;"
            " the game has 2 ships of length 3, but a board file holds one of each length",
        ),
    ],
)
def test_a_mismatch_says_exactly_how(load, rules, differences):
    layout = load("Bob\n3\n4\n0,3,0,0\n0,3,2,0\n0,3,2,0\n")
    with pytest.raises(Illegal) as refusal:
        layout.board_for(Rules.parse(rules))
    assert str(refusal.value).endswith(f"does not suit this game: {differences}")


@given(st.integers(1, 26), st.integers(1, 26), st.data())
def test_any_file_small_enough_for_a_game_can_be_played(rows, cols, data):
    longest = data.draw(st.integers(1, max(rows, cols)))
    shortest = data.draw(st.integers(1, longest))
    assume(sum(range(shortest, longest + 1)) <= rows * cols)
    with tempfile.TemporaryDirectory() as folder, patch("os.fsync"):  # no waiting for a busy disk
        file = str(Path(folder, "game.txt"))
        size = ["--row", rows, "--col", cols, "--ships", shortest, longest, "--seed", 1]
        assume(run("create", file, *size, "--player", "A", "--random").exit_code == 0)
        layout = load_layout(file, "A")
    rules = Rules.parse(layout.rules)
    placed, *_ = Game(rules).place(0, layout.board_for(rules))
    assert [ship.cells for ship in placed.board.ships] == [ship.cells for ship in layout.ships]


@pytest.mark.parametrize(
    ("words", "clash"),
    [
        ("classic", "it is 7x7 and the game is 10x10; it lacks the game's ship of length 5"),
        ("CLASSIC size=7x7", "'CLASSIC size=7x7': it lacks the game's ship of length 5"),
        ("quick russian", "it lacks the game's ship of length 1"),
        ("wide", "it is 7x7 and the game is 7x9$"),
        *((words, None) for words in ("quick", "salvo clock=30", "classic size=7x7 fleet=2,3,4")),
    ],
)
def test_a_preset_that_asks_for_another_size_or_fleet_clashes(tmp_path, words, clash):
    file, size = tmp_path / "a.txt", ["--row", 7, "--col", 7, "--ships", 2, 4]
    assert outcome("create", file, *size, "--player", "A", "--random")[0] == 0
    presets = {name: Rules.parse(name) for name in PRESETS} | {"wide": Rules.parse("size=7x9")}
    with pytest.raises(Illegal, match=clash) if clash else nullcontext():
        load_layout(str(file), None).check_presets(words, presets)

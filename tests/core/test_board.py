from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import BadBoard, Board, Cell, Illegal, Malformed, NoLayout, Rules, Ship
from battleship.core.validation import Problem
from tests.core.tables import LAYOUT, TINY, any_rules

RULES = Rules.parse(TINY)


@pytest.mark.parametrize("text", [LAYOUT, "1:A0:V 2:A1:H", " scoutship:a1:h  Dinghy:A0:H "])
def test_the_ways_to_write_a_board(text):
    board = Board.parse(text, RULES)
    assert board.ships == (Ship(1, 1, Cell(0, 0)), Ship(2, 2, Cell(1, 0)))
    assert str(board) == LAYOUT


def test_ids_past_nine_are_letters_in_either_case():
    rules = Rules.parse("size=1x11 fleet=" + ",".join("1" * 11))
    assert str(Board.parse("Ba987654321", rules)) == "ba987654321"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10022000", "9 characters, not 8"),
        ("10022000٠", "at C2 is neither 0 nor a ship's id"),
        ("3:A0:H", "'3' is not a ship of this fleet: Dinghy"),
        ("0:A0:H", "'0' is not a ship"),
        ("1:A0:H 2", "'2' is not a position"),
    ],
)
def test_what_cannot_be_read_is_malformed(text, cause):
    with pytest.raises(Malformed, match=cause):
        Board.parse(text, RULES)


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("000000000", [(Problem.MISSING, 1), (Problem.MISSING, 2)]),
        ("102200000", [(Problem.CROOKED, 2)]),
        ("110000003", [(Problem.WRONG_LENGTH, 1), (Problem.UNKNOWN, 3), (Problem.MISSING, 2)]),
        ("1:A0:H 2:C0:H", [(Problem.OFF_BOARD, 2)]),
        ("1:A0:H 2:A0:H 1:C2:H", [(Problem.OVERLAP, 2), (Problem.TWICE, 1)]),
    ],
)
def test_every_fault_is_reported(text, problems):
    with pytest.raises(BadBoard) as refusal:
        Board.parse(text, RULES)
    assert [(fault.problem, fault.ship) for fault in refusal.value.faults] == problems


def test_a_corner_is_a_touch():
    assert Board.parse("100022000", RULES).faults(RULES) == []
    with pytest.raises(BadBoard, match=r"^Scoutship \(2\) touches Dinghy \(1\) at A0$"):
        Board.parse("100022000", Rules.parse(f"{TINY} touch=no"))


def test_a_board_of_another_size():
    with pytest.raises(Illegal, match="is 3x3, not 3x4"):
        Board.parse(LAYOUT, RULES).check(Rules.parse(f"{TINY} size=3x4"))


@given(any_rules(side=26), st.integers())
def test_a_random_board_is_legal_repeatable_and_reads_back(rules, seed):
    board = Board.random(rules, Random(seed))
    assert board == Board.random(rules, Random(seed)) == Board.parse(str(board), rules)


@given(st.sampled_from(["classic", "russian"]), st.integers(0, 5), st.integers())
def test_kept_ships_stay_where_they_are(words, count, seed):
    rules, rng = Rules.parse(words), Random(seed)
    keep = Board.random(rules, rng).ships[:count]
    board = Board.random(rules, rng, keep)
    assert board.ships[:count] == keep
    assert board.faults(rules) == []


@pytest.mark.parametrize(
    "keep",
    [
        [Ship(2, 2, Cell(0, 2))],
        [Ship(2, 3, Cell(0, 0))],
        [Ship(3, 1, Cell(0, 0))],
        [Ship(1, 1, Cell(0, 0)), Ship(1, 1, Cell(2, 2))],
    ],
)
def test_bad_ships_cannot_be_kept(keep):
    with pytest.raises(BadBoard):
        Board.random(RULES, Random(0), keep)


def test_a_kept_ship_may_leave_no_room():
    with pytest.raises(NoLayout):
        Board.random(Rules.parse(f"{TINY} touch=no"), Random(0), [Ship(1, 1, Cell(1, 1))])


@given(st.text("0012", min_size=9, max_size=9) | st.text("012:AHV é"))
def test_any_text_is_a_legal_board_or_is_refused(text):
    with suppress(Malformed, BadBoard):
        assert sorted(str(Board.parse(text, RULES))) == sorted(LAYOUT)

import pytest

from battleship.core import Board, Game, Rules
from battleship.text.grids import draw_board
from battleship.text.narration import boards, narrate, sentences
from tests.core.tables import LAYOUT, TINY, cells, started

NAMES = ["al", "bo"]


def test_a_placed_fleet_is_drawn_for_its_owner_while_others_are_placing():
    game = Game(Rules.parse(TINY))
    board = Board.parse(LAYOUT, game.rules)
    [placed] = game.place(0, board)
    waiting = "Your fleet is placed. Waiting for the others."
    assert narrate(placed, game.view(0), NAMES) == [*draw_board(board), waiting]
    assert sentences(placed, game.view(1), NAMES) == ["al is ready."]
    last, _ = game.place(1, board)
    assert narrate(last, game.view(1), NAMES) == []


@pytest.mark.parametrize(
    ("viewer", "catching_up", "drawn", "sentence"),
    [
        (0, False, True, "Your turn: 2 shots, like FIRE A0 B0"),
        (1, False, False, "al to fire."),
        (1, True, True, "al to fire."),
        (None, False, True, "al to fire."),
    ],
)
def test_a_turn_has_boards_for_those_who_need_them(viewer, catching_up, drawn, sentence):
    view = started("shots=2").view(viewer)
    lines = narrate(view.turn, view, NAMES, catching_up=catching_up)
    assert lines == [*boards(view, NAMES) * drawn, sentence]


def test_a_turn_can_give_its_seconds_and_an_example_with_no_verb():
    view = started().view(0)
    *_, prompt = narrate(view.turn, view, NAMES, seconds=59.7, verb="")
    assert prompt == "Your turn: 1 shot in 60 s, like A0"


def test_old_shots_are_not_told_to_one_who_is_catching_up():
    game = started()
    shot, _ = game.fire(0, cells("C2"))
    assert narrate(shot, game.view(1), NAMES) == ["al fires at C2: miss."]
    assert narrate(shot, game.view(1), NAMES, catching_up=True) == []


def test_the_end_has_the_boards_the_outcome_and_the_accuracy():
    game = started("shots=3")
    game.fire(0, cells("A0 A1 B1"))
    view = game.view(0)
    ending = ["You win: bo lost every ship.", "al: 3 shots, 3 hits (100%)"]
    assert narrate(view.outcome, view, NAMES) == [*boards(view, NAMES), *ending]

"""What the levels make of each `tell=`, and of the less that a raw board says."""

from random import Random
from statistics import fmean

import pytest

from battleship.ai import LEVELS
from battleship.ai.knowledge import known_of
from battleship.client.raw_bot import _result
from battleship.core import Board, Rules, Turn, View
from battleship.protocol.raw import RawConnection
from tests.ai.practice import plain_density, shots_for_hard, shots_to_sink, start, target_practice
from tests.core.tables import cells


def after(words, layout, shots):
    rules = Rules.parse(f"size=3x4 shots=chain {words}")
    game = start(rules, [Board.parse(layout, rules)] * 2)
    for cell in cells(shots):
        game.fire(0, [cell])
    return known_of(game.view(0), 1)


def test_a_named_wreck_is_placed_by_the_order_of_the_hits():
    layout = "1:A0:H 2:B1:H"
    known = after("fleet=2,3 tell=sunk", layout, "A0 B0 B1")
    assert (known.marks, known.traced, known.unnamed) == (b"SS000X000000", (), (3,))
    known = after("fleet=2,3 tell=sunk", layout, "A0 B1 B0")
    assert known.marks == b"XC000X000000"
    assert [sorted(map(str, ship.cells)) for ship in known.traced[0]] == [
        ["A0", "B0"],
        ["B0", "B1"],
    ]


def test_a_wounded_ship_keeps_off_the_hits_that_named_another():
    known = after("fleet=2,3 tell=ship", "1:A0:V 2:B0:H", "A0 B0")
    assert [[str(ship.stern) for ship in ships] for ships in known.traced] == [["A1"], ["D0", "B2"]]


@pytest.mark.parametrize("tell", ["sunk", "ship", "hit"])
def test_the_levels_keep_their_order(tell):
    rules, rng = Rules.parse(f"tell={tell}"), Random(1)
    boards = [Board.random(rules, rng) for _ in range(60)]
    easy, medium = (
        fmean(shots_to_sink(LEVELS[name].fire, rules, board, rng) for board in boards)
        for name in ("easy", "medium")
    )
    assert fmean(shots_for_hard(rules, boards, rng)) < medium < easy < 75


def test_hard_does_not_keep_firing_round_a_silent_wreck():
    rules, rng = Rules.parse("tell=hit"), Random(2)
    boards = [Board.random(rules, rng) for _ in range(60)]
    density = fmean(shots_to_sink(plain_density, rules, board, rng) for board in boards)
    assert fmean(shots_for_hard(rules, boards, rng)) < density - 3


@pytest.mark.parametrize("tell", ["sunk", "ship", "hit"])
@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_view_made_from_raw_boards_has_the_same_marks_and_can_be_played(tell, level):
    rules, rng = Rules.parse(f"tell={tell}"), Random(3)
    game, hold_back = target_practice(rules, Board.random(rules, rng))
    view = View(rules, 0)
    view.apply(Turn(0, 1))
    while True:
        [cell] = LEVELS[level].fire(view, rng).cells
        game.fire(0, [cell])
        if game.public.outcome:
            break
        game.fire(1, hold_back(game.public, rng).cells)
        request = RawConnection(rules).ask(game.public, 0)
        view.apply(_result(view, cell, request))
        assert view.sides[1].marks + b"\n" == request
    assert view.sides[0].shots_fired < 80

from contextlib import suppress
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from battleship.core import Cell, NoLayout, Rules
from battleship.core.validation import Problem
from battleship.terminal.app.draft import Draft

MOVES = [
    Draft.put_down,
    Draft.rotate,
    Draft.undo,
    Draft.clear,
    lambda draft: draft.move(1, 0),
    lambda draft: draft.move(-5, 5),
    lambda draft: draft.move_to(Cell(2, 1)),
    lambda draft: draft.take(1),
    lambda draft: draft.take_another(1),
    lambda draft: draft.take_another(-1),
    lambda draft: draft.fill_at_random(Random(0)),
]


@given(
    st.sampled_from(["classic", "russian", "size=3x5 fleet=1,2,3,4,5", "size=1x1 fleet=1"]),
    st.lists(st.sampled_from(MOVES), max_size=40),
)
def test_whatever_is_done_the_ships_that_are_down_are_legal(words, moves):
    rules = Rules.parse(words)
    draft = Draft(rules)
    for move in moves:
        with suppress(NoLayout):
            move(draft)
        faults = draft.board.faults(rules)
        assert {fault.problem for fault in faults} <= {Problem.MISSING}
        assert draft.held.id in {fault.ship for fault in faults} if draft.held else not faults
    for _ in moves:
        draft.undo()
    assert draft.ships == ()


def test_random_keeps_what_was_placed_and_then_starts_afresh():
    draft, rng = Draft(Rules()), Random(1)
    draft.put_down()
    [carrier] = draft.ships
    draft.fill_at_random(rng)
    first = draft.ships
    assert carrier in first
    draft.fill_at_random(rng)
    assert carrier not in draft.ships
    draft.undo()
    assert draft.ships == first


def test_stepping_through_a_complete_fleet_lifts_one_ship_at_a_time():
    draft = Draft(Rules())
    draft.fill_at_random(Random(1))
    before = draft.board
    for name in ("Carrier", "Battleship", "Transport"):
        draft.take_another(1)
        assert (draft.name(draft.held.id), len(draft.ships)) == (name, 4)
    draft.put_down()
    assert draft.board == before

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from battleship.core import Board, Game, Rules, View
from battleship.core.view import visible
from tests.core.tables import LAYOUT, TINY, any_rules, cells, random_turn, started, state


def test_marks_and_tallies():
    game = started("shots=2")
    game.fire(0, cells("A1 C2"))
    assert game.view(0).sides[1].marks == b"000X0000-"
    game.fire(1, cells("B0 C0"))
    game.fire(0, cells("B1 B2"))
    view = game.view(0)
    assert view.sides[1].marks == b"000SS00--"
    assert view.unshot_cells(1) == cells("A0 B0 C0 C1 A2")
    assert (view.afloat(0), view.afloat(1)) == ({1: 1, 2: 2}, {1: 1})
    assert [(side.shots_fired, side.hits_scored) for side in view.sides] == [(4, 2), (2, 0)]


def test_who_must_do_what():
    def duties():
        return [(view.must_place, view.my_turn) for view in map(game.view, [0, 1, 2, None])]

    idle, place, fire = (False, False), (True, False), (False, True)
    game = Game(Rules.parse(f"{TINY} players=3"))
    board = Board.parse(LAYOUT, game.rules)
    game.place(0, board)
    game.forfeit([2], "left")
    assert duties() == [idle, place, idle, idle]
    assert game.view(0).shots_at(1) == 0
    game.place(1, board)
    assert duties() == [fire, idle, idle, idle]
    assert (game.view(0).opponents, game.view(None).opponents) == ([1], [0, 1])
    game.forfeit([1], "resigned")
    assert duties() == [idle] * 4
    assert [side.out for side in game.public.sides] == [None, "resigned", "left"]


def test_a_view_is_a_copy():
    game = started()
    view = game.view(0)
    game.fire(0, cells("A0"))
    assert (view.sides[1].marks, view.sides[1].sunk, view.my_turn) == (b"0" * 9, (), True)


def test_where_unhit_ships_lie_makes_no_difference_to_others():
    def seen_by(viewer, layout):
        game = Game(Rules.parse(TINY))
        events = game.place(0, Board.parse(LAYOUT, game.rules))
        events += game.place(1, Board.parse(layout, game.rules))
        events += game.fire(0, cells("A1"))
        return [visible(event, viewer) for event in events], state(game.view(viewer))

    for viewer in (0, None):
        assert seen_by(viewer, LAYOUT) == seen_by(viewer, "000200201")
    assert seen_by(1, LAYOUT) != seen_by(1, "000200201")


@given(any_rules(side=4), st.integers())
def test_following_the_events_gives_the_view_and_no_other_fleet(rules, seed):
    rng, game = Random(seed), Game(rules)
    views = [View(rules, seat) for seat in (None, rng.randrange(rules.players))]

    def tell(events):
        for view in views:
            for event in events:
                view.apply(visible(event, view.seat))
            assert state(view) == state(game.view(view.seat))
            known = {seat for seat, side in enumerate(view.sides) if side.board}
            assert known == set(range(rules.players)) if view.outcome else known <= {view.seat}

    for seat in range(rules.players):
        tell(game.place(seat, Board.random(rules, rng)))
    while not game.public.outcome:
        tell(game.fire(*random_turn(game.public, rng)))

from collections import Counter
from contextlib import suppress
from itertools import combinations_with_replacement
from math import sqrt
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import Board, Cell, Rules, Ship
from battleship.core.errors import CannotFit, GaveUp
from battleship.core.lanes import share_out
from battleship.core.placement import LONG_SEARCH, check_room, random_layout
from battleship.core.validation import fleet_faults, position_faults
from tests.core import brute_force


def legal_layout(rows, cols, lengths, seed=0, touch=True, fixed=(), **limits):
    fleet = dict(enumerate(lengths, 1))
    ships = random_layout(rows, cols, fleet, Random(seed), touch=touch, fixed=fixed, **limits)
    assert position_faults(rows, cols, [*fixed, *ships], touch) == []
    assert fleet_faults(ships, fleet) == []
    return tuple(ships)


@pytest.mark.parametrize("touch", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 6), (2, 2), (2, 4), (2, 5), (3, 3), (4, 3), (5, 2)])
def test_cannot_fit_is_said_exactly_when_brute_force_finds_nothing(rows, cols, touch):
    for count in range(1, 5):
        for lengths in combinations_with_replacement(range(max(rows, cols), 0, -1), count):
            if next(brute_force.layouts(rows, cols, lengths, touch), None):
                check_room(rows, cols, lengths, touch=touch)
                legal_layout(rows, cols, lengths, touch=touch)
            else:
                with pytest.raises(CannotFit):
                    check_room(rows, cols, lengths, touch=touch)
                with pytest.raises(CannotFit):
                    legal_layout(rows, cols, lengths, touch=touch)


@given(st.integers(1, 14), st.integers(1, 14), st.randoms())
def test_a_fleet_cut_from_the_board_is_never_said_not_to_fit(rows, cols, rng):
    def cut(height, width):
        if (min(height, width) == 1 and rng.random() < 0.8) or height == width == 1:
            return [height * width]
        if width == 1 or (height > 1 and rng.random() < 0.5):
            height, width = width, height
        part = rng.randint(1, width - 1)
        return cut(height, part) + cut(height, width - part)

    with suppress(GaveUp):
        legal_layout(rows, cols, cut(rows, cols))


@pytest.mark.parametrize("touch", [True, False])
def test_every_layout_of_a_small_board_is_equally_likely(touch):
    every = set(brute_force.layouts(3, 4, (3, 2), touch))
    rules, rng = Rules(rows=3, cols=4, fleet=[("", 3), ("", 2)], touch=touch), Random(1)
    seen = Counter(str(Board.random(rules, rng)) for _ in range(100 * len(every)))
    assert seen.keys() == every
    chi_squared = sum((count - 100) ** 2 / 100 for count in seen.values())
    assert chi_squared < len(every) + 4 * sqrt(2 * len(every))


def test_the_classic_fleet_is_uniform_over_whole_fleets():
    # On the rim a ship leaves the others more layouts. Placed first and never moved, the
    # carrier would lie there in just 24 of its 120 positions.
    rules, rng, samples = Rules(), Random(1), 10_000
    options = [brute_force.positions(10, 10, length) for length in rules.lengths.values()]

    def by_rejection():
        while True:
            fleet = [rng.choice(positions) for positions in options]
            if len({cell for ship in fleet for cell in ship}) == 17:
                return fleet

    def along_the_rim(fleets):
        rim = Counter(
            which
            for fleet in fleets
            for which, ship in enumerate(fleet)
            if all({row, col} & {0, 9} for row, col in ship)
        )
        return [rim[which] / samples for which in range(5)]

    fair = along_the_rim(by_rejection() for _ in range(samples))
    ours = along_the_rim([s.cells for s in Board.random(rules, rng).ships] for _ in range(samples))
    assert ours == pytest.approx(fair, abs=0.02)
    assert ours[4] > 24 / 120 + 0.02


@pytest.mark.parametrize(
    ("rows", "cols", "lengths", "touch"),
    [
        (3, 5, range(1, 6), True),
        (5, 9, range(1, 10), True),
        (25, 13, range(1, 26), True),
        (10, 10, [5] * 20, True),
        (5, 6, [5, 5, 4, 4, 3, 3, 3, 3], True),
        (5, 7, [2, 3, 3, 4, 4], False),
        (7, 7, [4, 3, 3, 2, 2, 2, 1, 1, 1, 1], False),
    ],
)
def test_tight_boards_are_filled_and_still_vary(rows, cols, lengths, touch):
    layouts = {legal_layout(rows, cols, lengths, s, touch, steps=LONG_SEARCH) for s in range(8)}
    assert len(layouts) > 4


def test_a_tight_board_is_filled_round_a_fixed_ship():
    assert legal_layout(5, 9, range(1, 9), fixed=[Ship(9, 9, Cell(2, 0))])


def test_a_large_crowded_board_needs_both_directions():
    assert legal_layout(41, 40, [41] * 30 + [10] * 41)


def test_counting_refuses_what_a_search_could_not():
    for rows, cols, lengths in [(10, 10, [4] * 25), (12, 24, range(8, 25)), (20, 99, [50] * 21)]:
        with pytest.raises(CannotFit, match="ships of length"):
            legal_layout(rows, cols, lengths, steps=0)


def test_running_out_of_steps_is_not_proof():
    with pytest.raises(GaveUp):
        legal_layout(6, 6, [2] * 3 + [1] * 6, touch=False, steps=1)
    with pytest.raises(CannotFit):
        legal_layout(4, 4, [1] * 5, touch=False, steps=LONG_SEARCH)


def test_a_stretch_is_filled_exactly_where_longest_first_would_leave_a_gap():
    waiting = [3, 3, 5, 6]
    assert share_out([12], waiting) == [[6, 3, 3]]
    assert waiting == [5]

"""Sensible play. In the pictures, `*` marks the cells that a good shot may choose."""

from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from battleship.ai import LEVELS
from battleship.core.board import Board
from battleship.core.events import Out
from battleship.core.rules import Rules
from battleship.core.view import HIT, SUNK
from tests.ai.practice import shots_to_sink, start, views
from tests.ai.scenes import marked, scene

aiming_levels = pytest.mark.parametrize("name", ["easy", "medium", "hard"])
OPEN_SEA = "...... " * 6


def moves(name, view, times=20):
    return [LEVELS[name].fire(view, Random(seed)) for seed in range(times)]


def chosen(name, view, times=20):
    return {cell for move in moves(name, view, times) for cell in move.cells}


FOLLOW_UPS = {
    "a lone hit": ("fleet=2,3", "...... ..*... .*X*.. ..*... ...... ......"),
    "a row": ("fleet=3,4", "...... ...... .*XX*. ...... ...... ......"),
    "a column": ("fleet=3,4", "...... ..*... ..X... ..X... ..*... ......"),
    "a line that meets a miss": ("fleet=3,4", "...... ...... .-XX*. ...... ...... ......"),
    "a line that meets the edge": ("fleet=3,4", "...... ...*XX ...... ...... ...... ......"),
    "a line that meets a wreck": ("fleet=2,4", "...... .1.... .1XX*. ...... ...... ......"),
    "two ships side by side": ("fleet=3,4", "...... ..**.. .-XX-. ..**.. ...... ......"),
    "a hit left over from a sinking": ("fleet=2,3", "...... ...*.. .11X*. ...*.. ...... ......"),
}


@aiming_levels
@pytest.mark.parametrize(("words", "picture"), FOLLOW_UPS.values(), ids=FOLLOW_UPS)
def test_follows_up_hits(name, words, picture):
    view = scene(words, picture)
    assert chosen(name, view) <= marked(view, picture)


@pytest.mark.parametrize("name", ["medium", "hard"])
@pytest.mark.parametrize("picture", [".-.-- --.-- ----- -***-", "-*--- -X.-- -*--- -----"])
def test_fires_only_where_a_ship_has_room(name, picture):
    view = scene("fleet=3", picture)
    assert chosen(name, view) <= marked(view, picture)


@aiming_levels
@pytest.mark.parametrize("words", ["russian", "touch=no size=6x14"])
def test_never_fires_where_a_ship_would_touch_another(name, words):
    rules, rng = Rules.parse(words), Random(1)
    game = start(rules, [Board.random(rules, rng) for _ in range(2)])
    for view, move in views(game, [LEVELS[name].fire] * 2, rng):
        side = view.sides[move.target]
        dead = {cell for ship in side.sunk for cell in ship.surroundings(rules.rows, rules.cols)}
        for (row, col), mark in zip(rules.cells, side.marks, strict=True):
            if mark in (HIT, SUNK):
                dead |= {(row + down, col + across) for down in (-1, 1) for across in (-1, 1)}
        assert not dead & set(move.cells)


@aiming_levels
def test_a_salvo_keeps_clear_of_wrecks_where_ships_may_not_touch(name):
    picture = "....** .11.** ....** ****** ******"
    view = scene("fleet=2,2,3 touch=no", picture, shots=18)
    assert chosen(name, view, 3) == marked(view, picture)


@aiming_levels
def test_spreads_a_salvo(name):
    for move in moves(name, scene("salvo", ".......... " * 10, shots=5)):
        pairs = combinations(move.cells, 2)
        assert all(abs(a.row - b.row) + abs(a.col - b.col) > 1 for a, b in pairs)


@aiming_levels
def test_a_salvo_tries_both_ends_of_a_line(name):
    picture = "........ ........ ..*XX*.. ........ ........ ........"
    view = scene("fleet=2,3,3", picture, shots=4)
    assert all(marked(view, picture) <= set(move.cells) for move in moves(name, view))


@aiming_levels
def test_picks_the_opponent_with_a_wounded_ship(name):
    view = scene("fleet=2,3", OPEN_SEA, "..X... " + "...... " * 5, OPEN_SEA)
    assert {move.target for move in moves(name, view)} == {2}


@aiming_levels
def test_otherwise_picks_the_fullest_waters(name):
    view = scene("fleet=2,3", OPEN_SEA, "222... " + "...... " * 5, "------ " + "...... " * 5)
    assert {move.target for move in moves(name, view)} == {3}


@pytest.mark.parametrize("name", LEVELS)
def test_picks_fairly_among_equals_that_are_still_in(name):
    view = scene("fleet=2,3", OPEN_SEA, "..X... " + "...... " * 5, OPEN_SEA)
    view.apply(Out(2, "resigned"))
    assert {move.target for move in moves(name, view)} == {1, 3}


def test_medium_keeps_to_the_colour_it_began_on():
    view = scene("fleet=2,3", "...... .-.... ...... ...-.. ...... ......")
    assert {(row + col) % 2 for row, col in chosen("medium", view)} == {0}


def test_random_fires_anywhere():
    view = scene("fleet=2", "X.. ...")
    assert chosen("random", view, 60) == set(view.unshot_cells(1))


@pytest.mark.parametrize("words", ["classic", "shots=4"])
def test_each_level_needs_fewer_shots_than_the_one_before(words):
    rules, rng = Rules.parse(words), Random(5)
    boards = [Board.random(rules, rng) for _ in range(30)]
    means = [
        fmean(shots_to_sink(level.fire, rules, board, rng) for board in boards)
        for level in LEVELS.values()
        if not level.learns
    ]
    assert means == sorted(means, reverse=True)

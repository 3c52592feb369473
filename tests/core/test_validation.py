from contextlib import suppress
from itertools import product

import pytest

from battleship.core import BadBoard, Board, Cell, Rules, Ship
from battleship.core.validation import Fault, Problem, find_ships, fleet_faults, position_faults
from tests.core import brute_force
from tests.core.tables import cells


@pytest.mark.parametrize("touch", [True, False])
@pytest.mark.parametrize(
    ("rows", "cols", "lengths"),
    [(3, 3, (2, 3)), (2, 4, (2, 2)), (4, 2, (1, 2)), (4, 1, (1, 2)), (1, 6, (2, 3))],
)
def test_exactly_the_legal_layouts_are_accepted(rows, cols, lengths, touch):
    rules = Rules(rows=rows, cols=cols, fleet=[("", n) for n in lengths], touch=touch)
    legal = set(brute_force.layouts(rows, cols, lengths, touch))
    assert legal

    as_strings = set()
    for symbols in product("0123"[: len(lengths) + 1], repeat=rows * cols):
        with suppress(BadBoard):
            as_strings.add(str(Board.parse("".join(symbols), rules)))
    assert as_strings == legal

    places = list(product(range(-1, rows + 1), range(-1, cols + 1), (False, True)))
    options = [
        [Ship(id_, length, Cell(row, col), vertical) for row, col, vertical in places]
        for id_, length in rules.lengths.items()
    ]
    boards = (Board(rows, cols, ships) for ships in product(*options))
    assert {str(board) for board in boards if not board.faults(rules)} == legal


def test_a_fault_points_at_its_cells():
    ships = [
        Ship(1, 3, Cell(0, 0)),
        Ship(2, 3, Cell(0, 1)),
        Ship(3, 2, Cell(4, 4)),
        Ship(4, 1, Cell(1, 4)),
    ]
    assert position_faults(5, 5, ships, touch=False) == [
        Fault(Problem.OVERLAP, 2, cells("B0 C0"), other=1),
        Fault(Problem.OFF_BOARD, 3, cells("E4")),
        Fault(Problem.TOUCH, 4, cells("D0"), other=2),
    ]


def test_the_cells_of_a_misshapen_ship_behave_as_a_list():
    _, [fault] = find_ships([3, 0, 3, 3], 2, {3: 3})
    assert fault == Fault(Problem.CROOKED, 3, cells("A0 A1 B1"), length=3)
    assert fault.cells[1:] == cells("A1 B1")
    assert repr(fault.cells) == repr(cells("A0 A1 B1"))


def test_how_ships_differ_from_the_fleet():
    ships = [Ship(1, 2, Cell(0, 0)), Ship(1, 1, Cell(1, 0)), Ship(7, 1, Cell(2, 0))]
    assert [fault.explain() for fault in fleet_faults(ships, {1: 2, 2: 3})] == [
        "ship 1 covers 1 of the board's cells, not 2 (it starts at A1)",
        "ship 7 is not in the fleet",
        "ship 1 is placed more than once",
        "ship 2 is missing",
    ]

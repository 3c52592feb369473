import pytest

from battleship.core import Cell, Malformed, Ship
from battleship.core.ships import parse_position
from tests.core.tables import cells


@pytest.mark.parametrize(
    ("vertical", "covered", "indexes"),
    [(False, "B2 C2 D2", [21, 22, 23]), (True, "B2 B3 B4", [21, 31, 41])],
)
def test_a_ship_runs_right_or_down(vertical, covered, indexes):
    ship = Ship(1, 3, Cell.parse("B2"), vertical)
    assert ship.cells == cells(covered)
    assert ship.stern == ship.cells[-1]
    assert list(ship.indexes(10)) == indexes


def test_a_ship_of_one_cell_has_no_direction():
    assert Ship(1, 1, Cell(0, 0), True) == Ship(1, 1, Cell(0, 0), False)


def test_surroundings_include_corners_and_stop_at_the_edge():
    assert list(Ship(1, 2, Cell(0, 0)).surroundings(5, 5)) == cells("A0 B0 C0 A1 B1 C1")
    assert list(Ship(1, 1, Cell(4, 4)).surroundings(5, 5)) == cells("D3 E3 D4 E4")


@pytest.mark.parametrize(
    ("bow", "vertical", "inside"),
    [
        ((2, 2), False, True),
        ((2, 3), False, False),
        ((1, 3), True, True),
        ((2, 3), True, False),
        ((-1, 0), True, False),
        ((0, -1), False, False),
    ],
)
def test_lies_within(bow, vertical, inside):
    assert Ship(1, 2, Cell(*bow), vertical).lies_within(3, 4) is inside


def test_a_position():
    assert parse_position("5:b2:v") == ("5", Cell(2, 1), True)
    assert parse_position("Ark:A0:H") == ("Ark", Cell(0, 0), False)


@pytest.mark.parametrize("text", ["", "5:B2", "5:B2:", "5:B2:HV", "5:B2:H:H", "5:2B:H"])
def test_what_is_not_a_position(text):
    with pytest.raises(Malformed):
        parse_position(text)

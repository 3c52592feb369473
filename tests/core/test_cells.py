import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import Cell, Malformed


@pytest.mark.parametrize(
    ("text", "row", "col"),
    [("A0", 0, 0), ("B4", 4, 1), ("Z9", 9, 25), ("AA0", 0, 26), ("AB1", 1, 27), ("BA10", 10, 52)],
)
def test_the_notation(text, row, col):
    assert Cell.parse(text) == Cell.parse(text.lower()) == (row, col)
    assert str(Cell(row, col)) == text


@given(st.builds(Cell, st.integers(0, 65_534), st.integers(0, 65_534)))
def test_any_cell_reads_back(cell):
    assert Cell.parse(str(cell)) == cell


@pytest.mark.parametrize(
    "text", ["", "A", "1", "1A", "A-1", "A1_0", "A١", "Á1", "\u212a1", "A1\n", "A" + "9" * 10]
)
def test_what_is_not_a_cell(text):
    with pytest.raises(Malformed, match="is not a cell"):
        Cell.parse(text)

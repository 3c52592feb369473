import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.text.spreadsheets import write_csv


def cells_of(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=delimiter))


def test_the_bytes_that_excel_expects():
    data = write_csv([["name", "rating"], ['Zoë, "Z"', -12], ["Ann-Marie", None]])
    assert data == '\ufeffname,rating\r\n"Zoë, ""Z""",-12\r\nAnn-Marie,\r\n'.encode()


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("-2", "'-2"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("＝1", "'＝1"),
        ("a;+1", "a;'+1"),
        ("\t=1\n", r"\t=1\n"),
        ("caf\udce9", r"caf\udce9"),
    ],
    ids=range(7),
)
def test_text_stays_text(name, cell):
    assert cells_of(write_csv([[name]])) == [[cell]]


@given(st.lists(st.text("=+-@;,\"' a\t\r\n"), min_size=1), st.sampled_from(",;"))
def test_no_cell_is_a_formula_with_either_separator(names, delimiter):
    for row in cells_of(write_csv([names]), delimiter):
        assert not [cell for cell in row if cell.strip().startswith(tuple("=+-@"))]

"""CSV that opens properly in Excel, and in which nobody's text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from battleship.core.text import printable

Value = str | int | None
"""No fractions: whether 0.5 is a number, a date or text depends on the reader's language."""

# Where the list separator is a semicolon, Excel also begins a new cell after each of those.
# Its East Asian editions take the full-width signs too.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def write_csv(rows: Iterable[Sequence[Value]]) -> bytes:
    """Text that could start a formula gets an apostrophe in front. None is an empty cell.

    Give a score as two numbers, since Excel reads `12-8` as a date.
    """
    text = io.StringIO()
    csv.writer(text).writerows([_as_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a code page


def _as_cell(value: Value) -> Value:
    return _FORMULA_START.sub("'", printable(value)) if isinstance(value, str) else value

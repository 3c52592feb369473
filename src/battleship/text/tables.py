"""Tables as lines of text."""

import sys
from collections.abc import Container, Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from battleship.core.text import printable


def draw_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], right: Container[int] = ()
) -> list[str]:
    """`right` has the numbers of the right-aligned columns. None is `-`. No cell is cut short."""
    table = Table(box=None, pad_edge=False)
    for number, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="right" if number in right else "left")
    for row in rows:
        table.add_row(*(Text(printable("-" if cell is None else str(cell))) for cell in row))
    lines = Console(width=sys.maxsize).render_lines(table, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]

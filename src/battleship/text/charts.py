"""Heat maps and line charts in ASCII, which say everything without colour."""

from collections.abc import Mapping, Sequence

from rich.style import Style

from battleship.core.cells import Cell
from battleship.text.grids import Glyph, Picture

AXIS_WIDTH = 7
_SHADES = [
    Style(dim=True),
    Style(),
    Style(bold=True),
    Style.parse("black on cyan"),
    Style.parse("bold black on bright_yellow"),
]


def heat_glyphs(heat: bytes) -> list[Glyph]:
    """Each cell as its percentage, shaded by how it compares with the greatest."""
    most = max(*heat, 1)
    return [Glyph(str(n or "."), _SHADES[round(n / most * (len(_SHADES) - 1))]) for n in heat]


def picture_of(title: str, cols: int, glyphs: Sequence[Glyph], caption: str = "") -> Picture:
    return Picture(title, cols, range(len(glyphs)), dict(enumerate(glyphs)), caption)


def index_of(cell: Cell, cols: int) -> int:
    return cell.row * cols + cell.col


def column_of(index: int, count: int, width: int) -> int:
    """Where `draw_chart` puts a value, counted from the left edge of its lines."""
    return AXIS_WIDTH + index * (width - AXIS_WIDTH) // count


def draw_chart(series: Mapping[str, Sequence[float]], width: int, height: int) -> list[str]:
    """Each series is drawn with its key, and `*` is where they meet. All have one length."""
    values = [value for points in series.values() for value in points]
    low = min(values)
    step = max(max(values) - low, 1) / (height - 1)
    columns = width - AXIS_WIDTH
    rows = [[" "] * columns for _ in range(height)]
    for sign, points in series.items():
        for column in range(columns):
            value = points[((column + 1) * len(points) - 1) // columns]  # the last one in it
            row = rows[round((value - low) / step)]
            row[column] = sign if row[column] == " " else "*"
    lines = (f"{low + n * step:5.1f} |{''.join(row)}" for n, row in enumerate(rows))
    return [line.rstrip() for line in lines][::-1]

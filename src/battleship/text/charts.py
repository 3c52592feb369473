"""Heat maps and line charts in ASCII, which say everything without colour."""

from collections.abc import Sequence

from rich.style import Style

from battleship.core.cells import Cell
from battleship.text.grids import Glyph, Picture

_AXIS_WIDTH = 7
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


def draw_chart(values: Sequence[float], width: int, height: int) -> list[str]:
    low = min(values)
    step = max(max(values) - low, 1) / (height - 1)
    columns = width - _AXIS_WIDTH
    rows = [[" "] * columns for _ in range(height)]
    for column in range(columns):
        value = values[((column + 1) * len(values) - 1) // columns]  # the last one in it
        rows[round((value - low) / step)][column] = "o"
    lines = (f"{low + n * step:5.1f} |{''.join(row)}" for n, row in enumerate(rows))
    return [line.rstrip() for line in lines][::-1]

"""A terminal's screen as an SVG that needs no font, script or style sheet from elsewhere.

Textual's own export fetches a font, and without it the lines of a frame do not meet. Here every
character has its own place, and frames and blocks are shapes.
"""

from itertools import groupby
from xml.sax.saxutils import escape

from rich.cells import cell_len
from rich.style import Style

from battleship.terminal.app import theme

WIDTH, HEIGHT, MARGIN = 10, 20, 12
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace"

# Left, top, width and height, in halves of a character.
BLOCKS = {"█": (0, 0, 2, 2), "▀": (0, 0, 2, 1), "▄": (0, 1, 2, 1), "▌": (0, 0, 1, 2)}
BLOCKS |= {"▘": (0, 0, 1, 1), "▝": (1, 0, 1, 1), "▖": (0, 1, 1, 1), "▗": (1, 1, 1, 1)}
THIN, THICK = "─│┌┐└┘", "━┃┏┓┗┛"
STROKES = ("m0 10h10", "m5 0v20", "m5 20v-10h5", "m0 10h5v10", "m5 0v10h5", "m0 10h5v-10")
LINES = {char: (path, 1) for char, path in zip(THIN, STROKES, strict=True)}
LINES |= {char: (path, 2) for char, path in zip(THICK, STROKES, strict=True)}
LINES |= {
    "╭": ("m5 20v-5q0-5 5-5", 1),
    "╮": ("m5 20v-5q0-5-5-5", 1),
    "╰": ("m5 0v5q0 5 5 5", 1),
    "╯": ("m5 0v5q0 5-5 5", 1),
    "╲": ("l10 20", 2),
    "╱": ("m10 0l-10 20", 2),
}


def _colours(style):
    ink, paint = (
        default if colour is None or colour.is_default else colour.get_truecolor().hex
        for colour, default in ((style.color, theme.INK), (style.bgcolor, theme.NIGHT))
    )
    return (paint, ink) if style.reverse else (ink, paint)


def _cells(segments):
    """Each character with its x, its colours and whether it is bold."""
    x = 0
    for text, style, _ in segments:
        style = style or Style()
        for char in text:
            yield x, char, *_colours(style), bool(style.bold)
            x += cell_len(char) * WIDTH


def draw(lines, title):
    """`lines` has each row's Rich segments."""
    rows = [list(_cells(line)) for line in lines]
    shapes, strokes, words = [], {}, []
    for row, cells in enumerate(rows):
        y = row * HEIGHT
        for paint, run in groupby(cells, key=lambda cell: cell[3]):
            xs = [cell[0] for cell in run]
            if paint != theme.NIGHT:
                shapes.append(_rect(xs[0], y, xs[-1] + WIDTH - xs[0], HEIGHT, paint))
        letters = {}
        for x, char, ink, _, bold in cells:
            if char in BLOCKS:
                left, top, width, height = BLOCKS[char]
                shapes.append(_rect(x + left * 5, y + top * 10, width * 5, height * 10, ink))
            elif char in LINES:
                path, weight = LINES[char]
                strokes.setdefault((ink, weight), []).append(f"M{x} {y}{path}")
            elif char != " ":
                letters.setdefault((ink, bold), []).append((x + WIDTH // 2, char))
        for (ink, bold), placed in letters.items():
            xs = " ".join(str(x) for x, _ in placed)
            weight = ' font-weight="bold"' * bold
            text = escape("".join(char for _, char in placed))
            words.append(f'<text x="{xs}" y="{y + 15}" fill="{ink}"{weight}>{text}</text>')
    width = max(cells[-1][0] for cells in rows if cells) + WIDTH + 2 * MARGIN
    height = len(rows) * HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="{-MARGIN} {-MARGIN} {width} {height}" role="img">',
            f"<title>{escape(title)}</title>",
            _rect(-MARGIN, -MARGIN, width, height, theme.NIGHT, ' rx="8"'),
            '<g shape-rendering="crispEdges">',
            *shapes,
            "</g>",
            *(
                f'<path d="{"".join(paths)}" fill="none" stroke="{ink}" stroke-width="{weight}"/>'
                for (ink, weight), paths in strokes.items()
            ),
            f'<g font-family="{FONTS}" font-size="16" text-anchor="middle">',
            *words,
            "</g>",
            "</svg>\n",
        ]
    )


def _rect(x, y, width, height, fill, more=""):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"{more}/>'

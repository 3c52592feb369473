"""How one square looks at each size. Every kind of square has a shape of its own."""

from functools import lru_cache
from typing import NamedTuple

from rich.style import Style

from battleship.core.cells import Cell
from battleship.core.ships import SYMBOLS
from battleship.terminal.app import theme
from battleship.terminal.app.board_model import Mark, Square

Dot = tuple[str, Style]
"""One character on the screen."""


class Scale(NamedTuple):
    width: int
    height: int


HUGE, LARGE, NORMAL, TIGHT = SCALES = Scale(7, 3), Scale(4, 2), Scale(3, 1), Scale(2, 1)


class _Appearance(NamedTuple):
    glyph: str
    large: tuple[str, str]
    ink: str
    paint: str | None = None


APPEARANCES = {
    Mark.WATER: _Appearance("·", (". ", "  "), theme.RIPPLE),
    Mark.SHIP: _Appearance("■", ("▗▖", "▝▘"), theme.PANEL, theme.HULLS[0]),
    Mark.MISS: _Appearance("○", ("╭╮", "╰╯"), theme.INK),
    Mark.HIT: _Appearance("X", ("\u2572\u2571", "\u2571\u2572"), theme.NIGHT, theme.FIRE),
    Mark.SUNK: _Appearance("#", ("##", "##"), theme.INK, theme.WRECK),
    Mark.AIMED: _Appearance("+", ("┘└", "┐┌"), theme.NIGHT, theme.GREEN),
    Mark.HELD: _Appearance("□", ("┌┐", "└┘"), theme.NIGHT, theme.GREEN),
    Mark.BLOCKED: _Appearance("!", ("!!", "!!"), theme.NIGHT, theme.RED),
    Mark.RULED_OUT: _Appearance("/", ("//", "//"), theme.RIPPLE),
    Mark.MAYBE_SHIP: _Appearance("?", ("??", "  "), theme.GOLD),
    Mark.MAYBE_WATER: _Appearance("~", ("~~", "  "), theme.SKY),
    Mark.MAYBE_SUNK: _Appearance("%", ("%%", "%%"), theme.INK, theme.WRECK),
}
LATEST, CURSOR = "()", "[]"
_TALL_SIDES = {
    (LATEST, 2): ("((", "))"),
    (LATEST, 3): ("╭│╰", "╮│╯"),
    (CURSOR, 2): ("┏┗", "┓┛"),
    (CURSOR, 3): ("┏┃┗", "┓┃┛"),
}


class _Joins(NamedTuple):
    """The sides on which a ship goes on."""

    up: bool = False
    down: bool = False
    left: bool = False
    right: bool = False


_ENDS = {
    _Joins(down=True): "▲",
    _Joins(up=True): "▼",
    _Joins(right=True): "◄",
    _Joins(left=True): "►",
}


def tile(square: Square, cell: Cell, scale: Scale) -> tuple[tuple[Dot, ...], ...]:
    joins, shade = _Joins(), 0
    if ship := square.ship:
        before, after = cell != ship.bow, cell != ship.stern
        joins = _Joins(up=before, down=after) if ship.vertical else _Joins(left=before, right=after)
        shade = ship.id % len(theme.HULLS)
    sea = theme.SEAS[(cell.row if scale is TIGHT else sum(cell)) % 2]
    return _tile(square.mark, square.named, joins, shade, sea, scale)


@lru_cache(maxsize=1024)
def _tile(
    mark: Mark, named: int | None, joins: _Joins, shade: int, sea: str, scale: Scale
) -> tuple[tuple[Dot, ...], ...]:
    glyph, large, ink, paint = APPEARANCES[mark]
    if named:
        glyph, large = SYMBOLS[named], (SYMBOLS[named] * 2, large[1])
    if mark is Mark.SHIP:
        glyph, paint = _ENDS.get(joins, glyph), theme.HULLS[shade]
    if scale is TIGHT:  # one character is too thin to be a block of colour
        ink, paint = theme.RED if mark is Mark.SUNK else paint or ink, None
    elif mark is Mark.MISS:
        sea = theme.SPLASH
    style = Style(color=ink, bgcolor=paint or sea, bold=mark is not Mark.WATER)
    if scale is HUGE and paint:
        return _hull(
            glyph,
            joins,
            Style(color=paint, bgcolor=ink, reverse=True, bold=True),
            Style(color=paint, bgcolor=sea),
        )
    if scale is HUGE:
        rows = [" " * 7, glyph.center(7), " " * 7]
    else:
        rows = [f" {row} " for row in large] if scale is LARGE else [f" {glyph}".ljust(scale.width)]
    return tuple(tuple((char, style) for char in row) for row in rows)


def _hull(glyph: str, joins: _Joins, deck: Style, edge: Style) -> tuple[tuple[Dot, ...], ...]:
    """Set in from the water. The deck is in reverse video, so it is solid without colour too."""
    solid, water = (" ", deck), (" ", edge)

    def row(fill: Dot, middle: Dot) -> tuple[Dot, ...]:
        left, right = fill if joins.left else water, fill if joins.right else water
        return left, fill, fill, middle, fill, fill, right

    top, bottom = solid if joins.up else ("▄", edge), solid if joins.down else ("▀", edge)
    return row(top, top), row(solid, (glyph, deck)), row(bottom, bottom)


def sides(brackets: str, scale: Scale) -> tuple[str, str]:
    """What stands left and right of a square, from top to bottom."""
    return _TALL_SIDES.get((brackets, scale.height), (brackets[0], brackets[1]))


@lru_cache(maxsize=256)
def bracket_style(beneath: Style, brackets: str) -> Style:
    ground = beneath.color if beneath.reverse else beneath.bgcolor
    assert ground is not None
    on_dark = ground.name in (*theme.SEAS, theme.SPLASH, theme.WRECK)
    ink = (theme.GOLD if brackets == CURSOR else theme.WHITE) if on_dark else theme.NIGHT
    if beneath.reverse:
        return Style(color=ground, bgcolor=ink, reverse=True, bold=True)
    return Style(color=ink, bgcolor=ground, bold=True)


def legend() -> list[tuple[str, Style, str]]:
    """Each mark at its usual size, and its name."""
    names = {
        Mark.WATER: "not shot",
        Mark.SHIP: "ship",
        Mark.MISS: "miss",
        Mark.HIT: "hit",
        Mark.SUNK: "sunk",
        Mark.AIMED: "in the salvo",
        Mark.RULED_OUT: "ruled out",
    }
    rows = []
    for mark, name in names.items():
        [dots] = tile(Square(mark), Cell(0, 0), NORMAL)
        rows.append(("".join(char for char, _ in dots), dots[0][1], name))
    return [
        *rows,
        (" ".join(LATEST), theme.STRONG, "last shot"),
        (" ".join(CURSOR), theme.KEY, "aim"),
    ]

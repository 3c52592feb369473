"""A page's keys. One list both answers the keyboard and is shown, so the two cannot disagree."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_BIG_STEP = 5


class Key(NamedTuple):
    names: str
    """Textual's names for the keys that do this, with spaces between."""
    action: Callable[[], object] | None
    cap: str = ""
    """How it is shown; not at all, if empty."""
    purpose: str = ""


def key_hint(cap: str, purpose: str, click: Callable[[], object] | None = None) -> Key:
    """Shows a key that the focused widget answers by itself."""
    return Key("", click, cap, purpose)


def arrows(move: Callable[[int, int], object]) -> Iterator[Key]:
    """`move` is given rows and columns: one, or several with Shift."""
    for name, (down, across) in _ARROWS.items():
        yield Key(name, partial(move, down, across))
        yield Key(f"shift+{name}", partial(move, down * _BIG_STEP, across * _BIG_STEP))

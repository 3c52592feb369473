"""Names that look the same: Unicode's confusable characters, and invisible ones."""

import unicodedata
from functools import cache

from battleship.protocol.names import name_key


def look_alike(one: str, other: str) -> bool:
    """Whether they are confusable as written, or once they are in lower case."""
    return _as_written(one) == _as_written(other) or shapes_of(one)[1] == shapes_of(other)[1]


def _as_written(name: str) -> list[str]:
    """Case is ignored, but for `L`: an `l` may stand for an `I`, which is nothing like an `L`."""
    return [_skeleton(name_key(part)) for part in _skeleton(name).split("L")]


def shapes_of(name: str) -> tuple[str, str]:
    """What a name is filed under. Names that look alike have a shape in common, as a few others do.

    There are two because of letter case: `aIice` must be read before its `I` becomes an `i`, and
    `ALICE` after.
    """
    return _skeleton(name_key(_skeleton(name))), _skeleton(name_key(name))


def _skeleton(text: str) -> str:
    import regex

    visible = regex.sub(r"\p{Default_Ignorable_Code_Point}", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFD", visible.translate(prototypes()))


@cache
def prototypes() -> dict[int, str]:
    """What each confusable character is taken for. The first call is slow."""
    from confusable_homoglyphs.utils import load  # its `confusables` module would keep 6 MB

    # The library has every pair in both directions, with marks around right-to-left letters.
    alike = {
        key.strip("\u200e"): [entry["c"].strip("\u200e") for entry in entries]
        for key, entries in load("confusables.json").items()
    }
    table = {}
    for char, others in alike.items():
        if len(char) == 1 and len(others) == 1:
            [other] = others
            is_prototype = len(other) > 1 or len(alike.get(other, ())) > 1
            table[ord(char)] = other if is_prototype else min(char, other)
    return table

"""Reading what users type, and showing it again without letting it act on a terminal or log."""

import re
import unicodedata

# Persian, Indic scripts and emoji are spelled with these; alone they do nothing.
_JOINERS = "\u200c\u200d"
# Each acts as one invisible letter of its direction. Unlike an override, it turns nothing round.
_DIRECTION_MARKS = "\u200e\u200f\u061c"
# A region's flag, such as Scotland's, is a black flag and then the region's code in tag characters.
_FLAG_OR_CHARACTER = re.compile(
    "(?P<flag>\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f)|.", re.DOTALL
)
# Where Unicode adds emoji, scripts and ideographs, which may be newer than this Python's tables.
_GROWING_PLANES = range(0x10000, 0x40000)


def printable(text: str) -> str:
    """Spell out control characters, line breaks and direction overrides as backslash escapes.

    Direction marks stay only among right-to-left letters, which can do as much by themselves.
    """
    if text.isprintable():
        return text
    kept = _JOINERS + (_DIRECTION_MARKS if any(map(_is_right_to_left, text)) else "")

    def show(found: re.Match[str]) -> str:
        part = found[0]
        return part if found["flag"] or part in kept or _is_visible(part) else _escape(part)

    return _FLAG_OR_CHARACTER.sub(show, text)


def printable_lines(text: str) -> str:
    """As `printable`, for a program's output: it keeps its lines and its columns."""
    return "\n".join(map(printable, text.expandtabs().splitlines()))


def _is_right_to_left(char: str) -> bool:
    return char.isalpha() and unicodedata.bidirectional(char) in ("R", "AL")


def _is_visible(char: str) -> bool:
    category = unicodedata.category(char)
    is_new = category == "Cn" and ord(char) in _GROWING_PLANES
    return char.isprintable() or category == "Zs" or is_new


def _escape(char: str) -> str:
    return ascii(char)[1:-1]


def quote(text: str, limit: int = 40) -> str:
    """Somebody's input, made fit to stand inside an error message."""
    # An invisible mark may be the very thing that is wrong.
    start = "".join(_escape(char) if char in _DIRECTION_MARKS else char for char in text[:limit])
    return f"'{printable(start)}{'...' if len(text) > limit else ''}'"


def name_key(name: str) -> str:
    """Equal for names that differ only in case or in the width or style of their letters."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def whole_number(text: str) -> int | None:
    """The value of plain ASCII digits. `int` would also take `1_0`, `+1` and other scripts."""
    if text.isascii() and text.isdigit() and len(text) <= 18:
        return int(text)
    return None


def is_word(text: str, punctuation: str) -> bool:
    """Whether this is letters of any script, digits and, after the first, `punctuation`."""
    return text[:1].isalnum() and all(
        char.isalpha()
        or char.isdecimal()
        or char in punctuation
        or unicodedata.category(char) in ("Mn", "Mc")
        for char in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"

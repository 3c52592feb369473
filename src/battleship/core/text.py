"""Reading what users type, and showing it again without letting it act on a terminal or log."""

import unicodedata

# Persian, Indic scripts and emoji are spelled with these; alone they do nothing.
_JOINERS = "\u200c\u200d"


def printable(text: str) -> str:
    """Spell out control characters, line breaks and direction overrides as backslash escapes."""
    if text.isprintable():
        return text
    return "".join(char if _is_harmless(char) else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """As `printable`, for a program's output: it keeps its lines and its columns."""
    return "\n".join(map(printable, text.expandtabs().splitlines()))


def _is_harmless(char: str) -> bool:
    return char.isprintable() or char in _JOINERS or unicodedata.category(char) == "Zs"


def quote(text: str, limit: int = 40) -> str:
    """Somebody's input, made fit to stand inside an error message."""
    return f"'{printable(text[:limit])}{'...' if len(text) > limit else ''}'"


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

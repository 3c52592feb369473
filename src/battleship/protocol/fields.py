"""How each type of field in a message is written and read. `-` stands for nothing."""

from collections.abc import Callable
from datetime import UTC, datetime
from itertools import takewhile
from typing import Annotated, Any

from battleship.core.cells import Cell
from battleship.core.events import Result
from battleship.core.rules import RULE_KEYS, Rules, restore_rules

Text = Annotated[str, "the rest of the line"]


def write_field(value: object) -> str:
    match value:
        case str():
            return str(value)
        case None | ():
            return "-"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.1f}"
        case datetime():
            return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        case tuple():
            return ",".join(value)
    return str(value)


def read_field(annotation: Any, words: list[str]) -> object:
    """Take one field off the front of `words`. Raises `ValueError` or `IndexError`."""
    if annotation == Text:
        return " ".join(words)
    if annotation is Rules:
        settings = [words.pop(0) for _ in list(takewhile(lambda word: "=" in word, words))]
        return restore_rules(" ".join(w for w in settings if w.partition("=")[0] in RULE_KEYS))
    return _READERS[annotation](words.pop(0))


def _or_nothing(read: Callable[[str], object]) -> Callable[[str], object]:
    return lambda word: None if word == "-" else read(word)


_READERS: dict[object, Callable[[str], object]] = {
    str: str,
    int: int,
    float: float,
    int | float: lambda word: float(word) if "." in word else int(word),
    str | None: _or_nothing(str),
    int | None: _or_nothing(int),
    float | None: _or_nothing(float),
    bool: lambda word: word == "yes",
    tuple[str, ...]: lambda word: () if word == "-" else tuple(word.split(",")),
    datetime: datetime.fromisoformat,
    Cell: Cell.parse,
    Result: Result,
}

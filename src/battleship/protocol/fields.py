"""How each type of field in a message is written and read. `-` stands for nothing."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from itertools import takewhile
from types import NoneType
from typing import Annotated, Any

from battleship.core.cells import Cell
from battleship.core.events import Result
from battleship.core.rules import RULE_KEYS, Rules, restore_rules

Text = Annotated[str, "the rest of the line"]


def write_field(value: object) -> str:
    kind: type = type(value)
    return _writer_of(kind)(value)


@cache
def _writer_of(kind: type) -> Callable[[Any], str]:
    return next((write for base, write in _WRITERS.items() if issubclass(kind, base)), str)


_WRITERS: dict[type, Callable[[Any], str]] = {
    NoneType: lambda _: "-",
    bool: lambda value: "yes" if value else "no",
    float: "{:.1f}".format,
    datetime: lambda value: f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
    tuple: lambda value: ",".join(value) if value else "-",
}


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

"""The ways people and programs save the same lines: encodings, separators, padding and quotes."""

import codecs
import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from battleship.core.boardfile.model import MAX_ID, MAX_LINE_LENGTH
from battleship.core.errors import Malformed
from battleship.core.text import whole_number

_MOST_SPELLINGS = 100_000
_CONTENT = re.compile(r'[^\s,;"]')
_LONE_NUMBER = re.compile(r'(\s*+)("?)([0-9]++)\2((?:[\s,;]|"")*+)')
_NOT_CP1252 = re.compile("[\x81\x8d\x8f\x90\x9d]")


class NotText(Malformed):
    def __init__(self, line: int) -> None:
        super().__init__("a byte here is not text: save the file as UTF-8")
        self.line = line


def decode(data: bytes) -> str:
    """The text, with LF for every line break. Raises `NotText`."""
    from bs4 import UnicodeDammit  # slow to load, and `create` reads nothing

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # bs4 would take no text for a failure, and log that characters were replaced
    # Latin-1 takes any byte, so bs4 never asks a guesser that happens to be installed.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    if decoded.unicode_markup is None:  # bs4 swallows the only error that leads here
        raise MemoryError
    text = decoded.unicode_markup.replace("\r\n", "\n").replace("\r", "\n")
    if decoded.original_encoding == "latin-1" and (found := _NOT_CP1252.search(text)):
        raise NotText(text.count("\n", 0, found.start()) + 1)
    return text


def lines_in(text: str) -> Iterator[str]:
    """Unlike `str.splitlines`, lazy, and a form feed or U+2028 stays a part of its name."""
    start = 0
    while start < len(text):
        end = text.find("\n", start)
        if end < 0:
            end = len(text)
        if end - start > MAX_LINE_LENGTH:
            number = text.count("\n", 0, start) + 1
            raise Malformed(
                f"line {number}: a line has at most {MAX_LINE_LENGTH:,} characters,"
                f" not {end - start:,}"
            )
        yield text[start:end]
        start = end + 1


def lone_number(line: str) -> int | None:
    """The number, if the line holds one and only padding besides."""
    found = _LONE_NUMBER.fullmatch(line)
    return whole_number(found[3]) if found else None


def separator_in(line: str) -> str | None:
    """As `str.split` takes it: None is any run of spaces.

    Beside a comma or a semicolon, a tab is only white space.
    """
    return "," if "," in line else ";" if ";" in line else "\t" if "\t" in line else None


def has_content(text: str) -> bool:
    """Whether there is more here than separators, quotes and white space."""
    return _CONTENT.search(text) is not None


class CellValues(dict[str, int]):
    """A cell's value by its spelling, or `KeyError`. Spellings are remembered, up to a limit."""

    def __missing__(self, spelling: str) -> int:
        digits = spelling.strip()
        if digits[:1] == digits[-1:] == '"':
            digits = digits[1:-1].strip()
        value = whole_number(digits)
        if value is None or value > MAX_ID:
            raise KeyError(spelling)
        if len(self) < _MOST_SPELLINGS:
            self[spelling] = value
        return value


@dataclass(frozen=True, slots=True)
class Padding:
    """What was added to every line of a file.

    A name may hold anything, so only a size line can show it. Where that is bare, as `create`
    writes it, names are taken exactly as they stand.
    """

    before: str = ""
    after: str = ""
    separator: str = ""  # set for a spreadsheet's save

    @classmethod
    def of(cls, text: str) -> "Padding":
        # Under either header, the second line with content is a size line.
        opening = list(islice(filter(has_content, lines_in(text)), 2))
        found = _LONE_NUMBER.fullmatch(opening[1]) if len(opening) > 1 else None
        if not found:
            return cls()
        before, quoted, _, after = found.groups()
        if separator := separator_in(after):
            return cls(before, separator=separator)
        return cls(before, after, "," if quoted else "")

    def is_blank(self, line: str) -> bool:
        if self.separator and not has_content(line):
            return not self.name_in(line)
        return not line.strip()

    def name_in(self, line: str) -> str:
        line = line.removeprefix(self.before).removesuffix(self.after)
        if not self.separator:
            return line
        try:
            fields = next(csv.reader([line], delimiter=self.separator, strict=True))
        except csv.Error:  # quotes that no spreadsheet wrote belong to the name
            fields = line.split(self.separator)
        while fields and not fields[-1].strip():
            fields.pop()
        # A spreadsheet that opened `Smith, J` holds it in two cells.
        return self.separator.join(fields)

"""The ways people and programs save the same lines: encodings, separators, padding and quotes."""

import codecs
import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from battleship.core.boardfile.model import MAX_ID
from battleship.core.text import whole_number

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKED = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTENT = re.compile(r'[^\s,;"]')
_LONE_NUMBER = re.compile(r'(\s*+)("?)([0-9]++)\2((?:[\s,;]|"")*+)')


def decode(data: bytes) -> str:
    """The text, with LF for every line break. Raises `UnicodeDecodeError`."""
    for mark, encoding in _MARKED:
        if data.startswith(mark):
            return _with_lf(data[len(mark) :].decode(encoding))
    try:
        return _with_lf(data.decode())
    except UnicodeDecodeError:
        return _with_lf(data.decode("cp1252"))


def line_of(error: UnicodeDecodeError) -> int:
    """The line on which `decode` failed."""
    before = error.object[: error.start].decode(error.encoding, "replace")
    return _with_lf(before).count("\n") + 1


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def lines_in(text: str) -> Iterator[str]:
    """Unlike `str.splitlines`, lazy, and a form feed or U+2028 stays a part of its name."""
    start = 0
    while start < len(text):
        end = text.find("\n", start)
        if end < 0:
            end = len(text)
        yield text[start:end]
        start = end + 1


def lone_number(line: str) -> int | None:
    """The number, if the line holds one and only padding besides."""
    found = _LONE_NUMBER.fullmatch(line)
    return whole_number(found[3]) if found else None


def separator_in(line: str) -> str:
    """Beside a comma or a semicolon, a tab is only white space."""
    return "," if "," in line else ";" if ";" in line else "\t"


def has_content(text: str) -> bool:
    """Whether there is more here than separators, quotes and white space."""
    return _CONTENT.search(text) is not None


class CellValues(dict[str, int]):
    """A cell's value by its spelling, or `KeyError`. Each spelling is worked out only once."""

    def __missing__(self, spelling: str) -> int:
        digits = spelling.strip()
        if digits[:1] == digits[-1:] == '"':
            digits = digits[1:-1].strip()
        value = whole_number(digits)
        if value is None or value > MAX_ID:
            raise KeyError(spelling)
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
        if any(separator in after for separator in ",;\t"):
            return cls(before, separator=separator_in(after))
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

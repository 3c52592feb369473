"""Moodle's grading worksheet and Canvas's gradebook, filled in and otherwise left as they came."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from battleship.arena.league.marks import Marked
from battleship.arena.league.submissions import some_of
from battleship.core.errors import Malformed
from battleship.core.text import printable, quote

Row = list[str]
_PARTICIPANT = re.compile(r"[^\d,;\t]+?(\d+)")
"""In the teacher's language, as all of Moodle's headings are."""
_USER = re.compile(r"(\d+)([.,]0+)?")
_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_POINTS = re.compile(r"\d+([.,]\d{1,2}(000)?)?")
_NOT_TO_BE_MARKED = "ex", "n/a"


@dataclass(frozen=True, slots=True)
class _Line:
    """One student's."""

    cells: Row
    id: str
    most: str
    name: str


class Sheet:
    def __init__(self, text: str, assignment: str = "") -> None:
        """`assignment` chooses among Canvas's columns. Raises `Malformed`."""
        self.names: dict[str, str] = {}
        """By id, from Canvas, whose download has them only as `lastfirst`."""
        self._group: int | None = None
        self._may_be_groups: Sequence[int] = ()
        """Columns, where the headings are in a language that we cannot read."""
        for delimiter in ",;\t":
            try:
                self._rows = list(csv.reader(io.StringIO(text), delimiter=delimiter))
            except csv.Error as error:
                raise Malformed(f"the grade sheet cannot be read: {error}") from None
            # A spreadsheet may have put a title or `sep=;` on top, and empty lines anywhere.
            wide = [row for row in self._rows if sum(bool(cell.strip()) for cell in row) > 2]
            if wide and (found := self._canvas(wide[0], assignment) or self._moodle(wide)):
                self._rows = [row for row in self._rows[self._rows.index(wide[0]) :] if any(row)]
                self._column, self._lines = found
                # Canvas writes and reads semicolons too. Moodle expects commas, whatever Excel did.
                self._delimiter = ";" if self.names and delimiter == ";" else ","
                return
        raise Malformed(
            "the grade sheet is neither Moodle's grading worksheet nor Canvas's gradebook, with "
            "students in it. Give the CSV file as it was downloaded"
        )

    def _canvas(self, header: Row, wanted: str) -> tuple[int, list[_Line]] | None:
        headings = [cell.strip().casefold() for cell in header]
        points = [row for row in self._rows if "points possible" in map(_plain, row)]
        if "id" not in headings or not points:
            return None
        column, ids = _choose(header, wanted), headings.index("id")
        most = _points(_cell(points[0], column), f"Points Possible for {quote(header[column], 80)}")
        numbers = ((row, _USER.fullmatch(_cell(row, ids))) for row in self._rows)
        parts = [headings.index(p) for p in ("student", "lastname", "firstname") if p in headings]
        lines = [
            _Line(row, number[1], most, ", ".join(_cell(row, at) for at in parts))
            for row, number in numbers
            if number
        ]
        self.names = {line.id: line.name for line in lines}
        return column, lines

    def _moodle(self, rows: Sequence[Row]) -> tuple[int, list[_Line]] | None:
        header, headings = rows[0], list(map(_plain, rows[0]))
        ids = headings.index("identifier") if "identifier" in headings else 0
        students = [
            (row, n[1]) for row in rows[1:] if (n := _PARTICIPANT.fullmatch(_cell(row, ids)))
        ]
        if not students:
            return None
        if "scale" in headings:
            raise Malformed("the grade sheet has a scale: set the assignment's grade to Point")
        if {"grade", "maximum grade"} <= set(headings):
            column, most = headings.index("grade"), headings.index("maximum grade")
        else:  # in any language, the maximum follows the grade, and is the last such number
            alike = [{_cell(row, at) for row, _ in students} for at in range(len(header))]
            found = [at for at, cells in enumerate(alike) if len(cells) == 1 and _is_points(*cells)]
            if not found or found[-1] < 2:
                return None
            column, most = found[-1] - 1, found[-1]
            self._may_be_groups = range(max(2, column - 2), column)  # a marker may come between
        self._group = headings.index("group") if "group" in headings else None
        has_names = "status" not in headings[:2]  # which anonymous marking leaves out
        return column, [
            _Line(row, n, _points(_cell(row, most), "the maximum grade"), _cell(row, has_names))
            for row, n in students
        ]

    def _owners(self, marks: Sequence[Marked]) -> list[list[Marked]]:
        """For each line. A group's download has the group's number, which may be some student's."""

        def in_groups(at: int) -> list[list[Marked]]:
            groups = (_as_moodle_spells(_cell(line.cells, at)) for line in self._lines)
            return [by_name.get(group, []) if group else [] for group in groups]

        by_name, by_id = defaultdict(list), defaultdict(list)
        for marked in marks:
            by_name[_as_moodle_spells(marked.author.name)].append(marked)
            by_id[marked.author.id].append(marked)
        if self._group is not None:
            return in_groups(self._group)
        for owners in map(in_groups, self._may_be_groups):
            if 2 * len({marked.entry.key for found in owners for marked in found}) > len(marks):
                return owners
        return [by_id[line.id] for line in self._lines]

    def filled(self, marks: Sequence[Marked], warn: Callable[[str], None]) -> bytes:
        """A student with no entry, no score yet or an exemption keeps what the sheet had."""
        used: set[str] = set()
        without, doubtful = [], []
        for line, found in zip(self._lines, self._owners(marks), strict=True):
            used.update(keys := [marked.entry.key for marked in found])
            if not found:
                without.append(line.name or line.id)
            elif len(found) > 1:
                doubtful.append(f"{line.name or line.id} ({', '.join(keys)})")
            exempt = _plain(_cell(line.cells, self._column)) in _NOT_TO_BE_MARKED
            if len(found) == 1 and (mark := found[0].mark) and not exempt:
                points = mark.score * float(line.most.replace(",", ".")) / 100
                line.cells.extend([""] * (self._column + 1 - len(line.cells)))
                line.cells[self._column] = f"{points:.2f}".replace(".", ",", "," in line.most)
        if strangers := [m.entry.name for m in marks if m.entry.key not in used]:
            warn(f"Not in the grade sheet: {', '.join(strangers)}.")
        for names, what in (doubtful, "more than one entry"), (without, "no entry"):
            if names:
                warn(printable(f"Left alone in the grade sheet, with {what}: {some_of(names)}."))
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter).writerows(self._rows)
        return text.getvalue().encode("utf-8-sig")


def _choose(header: Row, wanted: str) -> int:
    titles = {
        at: title
        for at, cell in enumerate(header)
        if (title := _ASSIGNMENT.fullmatch(cell.strip()))
    }
    exact = [
        at for at, title in titles.items() if _plain(wanted) in map(_plain, title.group(0, 1, 2))
    ]
    match exact or [at for at, title in titles.items() if _plain(wanted) in _plain(title[0])]:
        case [column]:
            return column
    listed = printable(", ".join(title[0] for title in titles.values())) or "none"
    raise Malformed(f"say which assignment to fill in, with --assignment. The sheet has: {listed}")


def _as_moodle_spells(name: str) -> str:
    """In a download, whose folders' names lack these signs."""
    kept = re.sub(r"""[&<>"`|':\\/]""", "", normalize("NFC", name))
    return " ".join(kept.replace("_", " ").split())


def _cell(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _plain(cell: str) -> str:
    return " ".join(cell.casefold().split())


def _is_points(cell: str) -> bool:
    return bool(_POINTS.fullmatch(cell)) and float(cell.replace(",", ".")) > 0


def _points(cell: str, what: str) -> str:
    if not _is_points(cell):
        raise Malformed(f"in the grade sheet, {what} is {quote(cell)}: it must be above 0, like 10")
    return cell

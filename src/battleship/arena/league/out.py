"""The folder that a league writes to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from battleship.arena.bots.folders import remove_copy
from battleship.arena.league.disk import is_full
from battleship.core.boardfile.spelling import NotText, decode
from battleship.core.errors import BattleshipError
from battleship.core.text import printable

_MOST_MEGABYTES_GIVEN = 5


def read_given(path: Path) -> str:
    """A text file of the organiser's."""
    shown = printable(str(path))
    try:
        with path.open("rb") as file:
            data = file.read((_MOST_MEGABYTES_GIVEN << 20) + 1)
        if len(data) > _MOST_MEGABYTES_GIVEN << 20:
            raise BattleshipError(f"{shown} is larger than {_MOST_MEGABYTES_GIVEN} MB")
        if data.startswith(b"PK\3\4"):
            raise BattleshipError(f"{shown} is a workbook or a zip file: give plain text or CSV")
        return decode(data)
    except NotText as error:
        raise BattleshipError(f"{shown}, line {error.line}: {error}") from None
    except OSError as error:
        raise BattleshipError(f"cannot read {shown}: {error.strerror}") from None


class Out:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index, self.final = folder / "index.html", folder / "final.html"
        self.standings, self.cross_table = folder / "standings.csv", folder / "cross-table.csv"
        self.marks, self.grades = folder / "marks.csv", folder / "grades.csv"
        self.feedback = folder / "feedback.zip"
        self.pages = folder / "pages"
        self.games = folder / "games.db"
        self._state = folder.resolve() / "state"
        self.results = self._state / "results.sqlite"
        self.copies = self._state / "copies"
        self.libraries = self._state / "libraries"
        self.scratch = self._state / "scratch"
        """It lasts for one run."""

    def __str__(self) -> str:
        return printable(str(self.folder))

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps other leagues out, and turns a failure to write into a `BattleshipError`."""
        try:
            self._spare_other_files()
            self._state.mkdir(parents=True, exist_ok=True)
            self._state.chmod(0o700)  # it has the seed, and every entry's code
            with FileLock(self._state / "league.lock", timeout=0):
                self._clear_scratch()
                if is_full(self._state):
                    self.clear_copies()
                try:
                    yield
                finally:
                    self._clear_scratch()
        except Timeout:
            raise BattleshipError(f"another league is running in {self}") from None
        except OSError as error:
            path = printable(str(error.filename or self))
            raise BattleshipError(f"cannot write to {path}: {error.strerror}") from None

    def clear_copies(self, but: Collection[str] = ()) -> None:
        self.copies.mkdir(exist_ok=True)
        for copy in list(self.copies.iterdir()):
            if copy.name not in but:
                remove_copy(copy)

    def _clear_scratch(self) -> None:
        if self.scratch.exists():
            remove_copy(self.scratch)

    def _spare_other_files(self) -> None:
        if self.results.exists() or (self._state / "league.lock").exists():
            return
        ours = self.index, self.final, self.standings, self.cross_table, self.pages, self.games
        for path in (*ours, self.marks, self.grades, self.feedback, self.copies):
            if path.exists():
                raise BattleshipError(
                    f"{self} has no league in it, and one would overwrite its {path.name}: "
                    "give another --out"
                )

"""The folder that a league writes to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from battleship.core.errors import BattleshipError
from battleship.core.text import printable


class Out:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index, self.final = folder / "index.html", folder / "final.html"
        self.standings, self.cross_table = folder / "standings.csv", folder / "cross-table.csv"
        self.pages = folder / "pages"
        self.games = folder / "games.db"
        self._state = folder.resolve() / "state"
        self.results = self._state / "results.sqlite"
        self.copies = self._state / "copies"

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
                yield
        except Timeout:
            raise BattleshipError(f"another league is running in {self}") from None
        except OSError as error:
            path = printable(str(error.filename or self))
            raise BattleshipError(f"cannot write to {path}: {error.strerror}") from None

    def _spare_other_files(self) -> None:
        if self.results.exists():
            return
        ours = self.index, self.final, self.standings, self.cross_table, self.pages, self.games
        for path in (*ours, self.copies):
            if path.exists():
                raise BattleshipError(
                    f"{self} has no league in it, and one would overwrite its {path.name}: "
                    "give another --out"
                )

"""What one run leaves for the next: the last server, games under way, and notes on them.

It only saves typing, so a file that cannot be read or written is passed over.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel

from battleship._defaults import data_dir
from battleship._files import write_atomically
from battleship.client.address import Address

_Server = Annotated[str, AfterValidator(lambda text: str(Address.parse(text)))]
_GAMES_WITH_NOTES = 60


class Seat(NamedTuple):
    server: _Server | None
    """None for the private server."""
    name: str

    @property
    def address(self) -> Address | None:
        return Address.parse(self.server) if self.server else None


class Bookmarks(BaseModel):
    server: _Server = "localhost"
    seats: list[Seat] = []
    """The newest first."""
    notes: dict[str, dict[str, str]] = {}
    """What has been pencilled in each game, the newest last."""


def _path() -> Path:
    return data_dir() / "terminal.json"


def read() -> Bookmarks:
    try:
        return Bookmarks.model_validate_json(_path().read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except (OSError, ValueError):
        return Bookmarks()


@contextmanager
def _editing() -> Iterator[Bookmarks]:
    before = read()
    yield (after := before.model_copy(deep=True))
    if after != before:
        with suppress(OSError):
            write_atomically(_path(), [after.model_dump_json(indent=2).encode()])


def keep_notes(game: str, notes: dict[str, str]) -> None:
    with _editing() as saved:
        others = [each for each in saved.notes.items() if each[0] != game]
        saved.notes = dict([*others, (game, notes)][-_GAMES_WITH_NOTES:])


def note_server(server: Address) -> None:
    with _editing() as saved:
        saved.server = str(server)


def note_seat(server: Address | None, name: str, *, held: bool) -> None:
    seat = Seat(str(server) if server else None, name)
    with _editing() as saved:
        saved.seats = [seat] * held + [other for other in saved.seats if other != seat]

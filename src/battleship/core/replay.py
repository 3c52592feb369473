"""Making a match again from its log. This raises `Malformed`, whatever is wrong with the log."""

from collections.abc import Iterator

from battleship.core.errors import Malformed
from battleship.core.log import Opened, read_entries
from battleship.core.match import Match


def replay(log: str) -> Match:
    *_, match = replay_by_entry(log)
    return match


def replay_by_entry(log: str) -> Iterator[Match]:
    """The same match after each entry, for a caller that must do other things in between."""
    entries = read_entries(log)
    at, opened = next(entries, (0, None))
    if not isinstance(opened, Opened):
        raise Malformed("its log does not begin by opening a game")
    yield (match := Match(opened, at))
    for delay, entry in entries:
        match.apply_stored(delay, entry)
        yield match
    if match.full and match.game is None:
        raise Malformed("its log fills every seat and does not start the game")

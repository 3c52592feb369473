"""A game's news as lines of the text protocol."""

from collections.abc import Iterable, Sequence

from battleship.core.match import Match
from battleship.core.news import News
from battleship.protocol.events import write_update
from battleship.protocol.messages import Message
from battleship.store.clock import Clock


class Narrator:
    """A turn reads the same to everybody, so it is put into words only for the first to hear it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def tell(self, code: str, match: Match, news: Sequence[News], seat: int | None) -> bytes:
        clock = self._clock
        return encode(write_update(match.update(code, news, seat, clock.now(), clock.resumed())))


def encode(lines: Iterable[Message]) -> bytes:
    return "".join([f"{line}\n" for line in lines]).encode()

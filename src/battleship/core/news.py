"""What a viewer is told about a match. Nothing here can reach the object that holds the fleets."""

from collections.abc import Sequence
from dataclasses import dataclass

from battleship.core.events import Event
from battleship.core.rules import Rules
from battleship.core.view import OPEN_TO_ALL, View, visible


@dataclass(slots=True)
class Seating:
    """The seats of a game that has not begun have changed."""


@dataclass(slots=True)
class Begun:
    """Every seat is taken."""


@dataclass(slots=True)
class Placing:
    """The clock for placing fleets is running."""


@dataclass(slots=True)
class Attendance:
    """A player of a game under way has come, gone, been renamed or had a hint. It has no line."""


@dataclass(slots=True)
class Because:
    """Why the `Out` or `Over` that follows has come about, where its reason does not say it all."""

    cause: str
    player: str | None


News = Event | Seating | Begun | Placing | Attendance | Because
_NO_EVENTS = (Seating, Begun, Placing, Attendance, Because)
_OPEN_TO_ALL = frozenset([*_NO_EVENTS, *OPEN_TO_ALL])


def visible_news(news: Sequence[News], seat: int | None) -> Sequence[News]:
    """The news as the player in `seat`, or a spectator, may know it.

    If everybody may know it all, that is the same object.
    """
    for item in news:
        if type(item) not in _OPEN_TO_ALL:
            return _projected(news, seat)
    return news


def _projected(news: Sequence[News], seat: int | None) -> list[News]:
    return [item if isinstance(item, _NO_EVENTS) else visible(item, seat) for item in news]


@dataclass(slots=True, eq=False)
class Update:
    """News for one viewer, or for all who may know the same. Treat it as read-only."""

    code: str
    names: Sequence[str]
    rules: Rules
    news: Sequence[News]
    public: View | None
    """What a spectator knows just after the news. None until the game begins."""
    seconds: int | None = None
    """Left on the clock that the news speaks of."""
    filed: bool = True
    """Whether more may have changed than the boards and the turn."""
    text: bytes | None = None
    """Its lines, kept by whoever first writes them."""

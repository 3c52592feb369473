"""A game's news as lines of the text protocol."""

from collections.abc import Iterable, Sequence

from battleship.core import events
from battleship.core.match import Begun, Match, News, Placing, Seating
from battleship.protocol import messages
from battleship.protocol.messages import Message
from battleship.store.clock import Clock


class Narrator:
    """A turn reads the same to everybody, so it is put into words only for the first to hear it."""

    __slots__ = ("_clock", "_turn", "_words")

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._turn: Sequence[News] | None = None
        self._words = b""

    def tell(self, code: str, match: Match, news: Sequence[News], seat: int | None) -> bytes:
        if news is not self._turn:
            clock = self._clock
            self._words = encode(narrate(code, match, news, seat, clock.now(), clock.resumed()))
            self._turn = news if news and type(news[0]) is events.Shot else None
        return self._words


def encode(lines: Iterable[Message]) -> bytes:
    text = ""
    for line in lines:
        text = f"{text}{line.__str__()}\n"  # str(line) would go through C and back
    return text.encode()


def narrate(
    code: str,
    match: Match,
    news: Sequence[News],
    seat: int | None = None,
    now: int = 0,
    resumed: int = 0,
) -> list[Message]:
    """`news` must be what the viewer in `seat` may know."""
    names = match.names
    lines: list[Message] = []
    for item in news:
        if type(item) is events.Shot:
            line = messages.Shot(names[item.seat], names[item.target], item.cell, item.result)
            if ship := item.ship:
                line.ship = match.rules.fleet[ship.id - 1].name
                line.ship_cells = tuple(ship.cells)
            lines.append(line)
        elif type(item) is events.Turn:
            seconds = _seconds_left(match, item.seat, now, resumed)
            lines.append(messages.Turn(names[item.seat], item.shots, seconds))
        elif type(item) is Placing:
            awaited = match.awaited()
            whose = seat if seat is not None and seat in awaited else awaited[0]
            lines.append(messages.Placing(_seconds_left(match, whose, now, resumed)))
        elif milestone := _milestone(code, match, item):
            lines.append(milestone)
    return lines


def _milestone(code: str, match: Match, item: News) -> Message | None:
    names = match.names
    match item:
        case Seating():
            return messages.Seated(code, tuple(names), match.rules)
        case Begun():
            return messages.Game(code, tuple(names), match.rules)
        case events.Placed(_, board) if board:
            return messages.Placed(str(board))
        case events.Placed(owner) if not match.is_stale(item):
            return messages.Ready(names[owner])
        case events.Out(loser, reason):
            return messages.Out(names[loser], reason)
        case events.Over(winner, reason):
            return messages.Over(None if winner is None else names[winner], reason)
        case events.Revealed(owner, board):
            return messages.Fleet(names[owner], str(board))
    return None


def _seconds_left(match: Match, seat: int, now: int, resumed: int) -> int | None:
    if (clock := match.clock(seat)) is None:
        return None
    left = match.deadline(seat, resumed) - now
    return ((clock if left > clock else left) + 999) // 1000 if left > 0 else 0

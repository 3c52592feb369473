"""A game's news as lines of the text protocol."""

import math
from collections.abc import Sequence

from battleship.core import events
from battleship.core.match import Begun, Match, News, Placing, Seating
from battleship.protocol import messages
from battleship.protocol.messages import Message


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
        match item:
            case events.Shot():
                line = messages.Shot(names[item.seat], names[item.target], item.cell, item.result)
                if ship := item.ship:
                    line.ship = match.rules.fleet[ship.id - 1].name
                    line.ship_cells = tuple(ship.cells)
                lines.append(line)
            case events.Turn():
                seconds = _seconds_left(match, item.seat, now, resumed)
                lines.append(messages.Turn(names[item.seat], item.shots, seconds))
            case Seating():
                lines.append(messages.Seated(code, tuple(names), match.rules))
            case Begun():
                lines.append(messages.Game(code, tuple(names), match.rules))
            case Placing():
                awaited = match.awaited()
                whose = seat if seat is not None and seat in awaited else awaited[0]
                lines.append(messages.Placing(_seconds_left(match, whose, now, resumed)))
            case events.Placed(_, board) if board:
                lines.append(messages.Placed(str(board)))
            case events.Placed(owner) if not match.is_stale(item):
                lines.append(messages.Ready(names[owner]))
            case events.Out(loser, reason):
                lines.append(messages.Out(names[loser], reason))
            case events.Over(winner, reason):
                lines.append(messages.Over(None if winner is None else names[winner], reason))
            case events.Revealed(owner, board):
                lines.append(messages.Fleet(names[owner], str(board)))
    return lines


def _seconds_left(match: Match, seat: int, now: int, resumed: int) -> int | None:
    if (clock := match.clock(seat)) is None:
        return None
    return math.ceil(min(max(match.deadline(seat, resumed) - now, 0), clock) / 1000)

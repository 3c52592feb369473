"""A game's events as messages of the text protocol, and back. Messages have names for seats."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from battleship.core import events
from battleship.core.board import Board
from battleship.core.causes import describe_cause
from battleship.core.cells import Cell, cell_name
from battleship.core.errors import Malformed
from battleship.core.events import Result, Shot, Turn
from battleship.core.news import Attendance, Because, Begun, News, Placing, Seating, Update
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.core.text import quote
from battleship.protocol import messages
from battleship.protocol.fields import write_field
from battleship.protocol.messages import Message


def write_update(update: Update) -> str:
    """Its lines. Those that every move has are written without making a message first."""
    text, names = "", update.names
    for item in update.news:
        if type(item) is Shot:
            ship = _ship_words(item, update.rules) if item.ship or item.named else ""
            result = _result_words(item.cell, item.result)
            text += f"SHOT {names[item.seat]} {names[item.target]} {result}{ship}\n"
        elif type(item) is Turn:
            text += f"TURN {names[item.seat]} {_turn_words(item.shots, update.seconds)}\n"
        elif message := _message_of(item, update):
            text += f"{message}\n"
    return text


@lru_cache(maxsize=2048)
def _result_words(cell: Cell, result: Result) -> str:
    return f"{cell_name(cell)} {result}"


@lru_cache(maxsize=256)
def _turn_words(shots: int, seconds: int | None) -> str:
    return f"{shots} {write_field(seconds)}"


def _ship_words(shot: Shot, rules: Rules) -> str:
    name = rules.fleet[(shot.ship_id or 0) - 1].name
    return " ".join(["", name, *map(cell_name, shot.ship.cells if shot.ship else ())])


def _message_of(item: News, update: Update) -> Message | None:
    names = update.names
    match item:
        case Seating():
            return messages.Seated(update.code, tuple(names), update.rules)
        case Begun():
            return messages.Game(update.code, tuple(names), update.rules)
        case Placing():
            return messages.Placing(update.seconds)
        case Because(cause, player):
            return messages.Because(cause, player, describe_cause(cause, player))
        case Attendance() | Shot() | Turn():
            return None
        case events.Placed(owner, board):
            if board:
                return messages.Placed(str(board))
            # That somebody else has placed is not worth telling once the shooting has begun.
            shooting = update.public and (update.public.turn or update.public.outcome)
            return None if shooting else messages.Ready(names[owner])
        case events.Out(loser, reason):
            return messages.Out(names[loser], reason)
        case events.Over(winner, reason):
            return messages.Over(None if winner is None else names[winner], reason)
        case events.Revealed(owner, board):
            return messages.Fleet(names[owner], str(board))
        case _:
            assert_never(item)


def read_event(
    message: Message, names: Sequence[str], rules: Rules, seat: int | None
) -> events.Event | None:
    """The event that a message tells to the viewer in `seat`, if it tells one."""
    match message:
        case messages.Shot(player, target, cell, result):
            seats = names.index(player), names.index(target)
            return events.Shot(*seats, cell, result, *_ship_told(message, rules))
        case messages.Turn(player, shots):
            return events.Turn(names.index(player), shots)
        case messages.Placed(board) if seat is not None:
            return events.Placed(seat, Board.parse(board, rules))
        case messages.Ready(player):
            return events.Placed(names.index(player), None)
        case messages.Out(player, reason):
            return events.Out(names.index(player), reason)
        case messages.Over(winner, reason):
            return events.Over(names.index(winner) if winner else None, reason)
        case messages.Fleet(player, board):
            return events.Revealed(names.index(player), Board.parse(board, rules))
    return None


def _ship_told(shot: messages.Shot, rules: Rules) -> tuple[Ship | None, int | None]:
    """The ship, or else its id, as far as the rules tell them."""
    answer = rules.tells.sinking if shot.result is Result.SUNK else rules.tells.hit
    if not (shot.ship and answer.name):
        return None, None
    ship_id = next((n for n, ship in enumerate(rules.fleet, 1) if ship.name == shot.ship), 0)
    if not ship_id or (answer.cells and len(shot.ship_cells) != rules.lengths[ship_id]):
        raise Malformed(f"the server sent a shot that does not fit the fleet: {quote(str(shot))}")
    return (Ship.covering(ship_id, shot.ship_cells), None) if answer.cells else (None, ship_id)

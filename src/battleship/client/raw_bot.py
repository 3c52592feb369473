"""The bot's side of the raw protocol, which is how `run_bot` plays in the arena."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress

from battleship._defaults import RULES_VARIABLE
from battleship.client.address import Address
from battleship.client.errors import Unreachable
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.events import Placed, Result, Shot, Turn
from battleship.core.rules import Rules, restore_rules
from battleship.core.ships import Ship
from battleship.core.text import quote
from battleship.core.view import HIT, MISS, SUNK, View
from battleship.protocol.raw import BOARD_REQUEST, GAME_OVER

_ME, _ENEMY = 0, 1


def play_raw_games(
    address: Address, place: Callable[[Rules], Board], fire: Callable[[View], Cell]
) -> None:
    """One game after another, until the port closes."""
    rules = restore_rules(os.environ.get(RULES_VARIABLE, ""))
    played = False
    while True:
        try:
            link = socket.create_connection((address.host, address.port))
        except OSError as error:
            if played:
                return
            raise Unreachable(f"cannot connect to {address}: {error.strerror}") from None
        with link:
            _play(link, rules, place, fire)
        played = True


def _play(
    link: socket.socket, rules: Rules, place: Callable[[Rules], Board], fire: Callable[[View], Cell]
) -> None:
    view, fired = View(rules, _ME), None
    with link.makefile("rb") as requests:
        while True:
            request = b""
            with suppress(ConnectionError):
                request = requests.readline()
            if request in (GAME_OVER, b""):
                return
            if request == BOARD_REQUEST:
                board = place(rules)
                for event in (Placed(_ME, board), Placed(_ENEMY, None), Turn(_ME, 1)):
                    view.apply(event)
                reply = str(board)
            elif len(request) == len(rules.cells) + 1:
                if fired and (shot := _result(view, fired, request)):
                    view.apply(shot)
                fired = fire(view)
                reply = str(rules.cells.index(fired))
            else:
                text = request.decode(errors="replace").strip()
                raise Malformed(f"that port does not speak the raw protocol: it sent {quote(text)}")
            with suppress(ConnectionError):
                link.sendall(f"{reply}\n".encode())


def _result(view: View, cell: Cell, marks: bytes) -> Shot | None:
    """What the last shot did, going by the board that followed it. None if it was refused."""
    mark = marks[view.rules.cells.index(cell)]
    if mark in (MISS, HIT):
        return Shot(_ME, _ENEMY, cell, Result.MISS if mark == MISS else Result.HIT)
    if mark != SUNK:
        return None
    tells = view.rules.tells
    if not (tells.sinking.cells or tells.hit.name):  # the board shows neither its name nor length
        return Shot(_ME, _ENEMY, cell, Result.SUNK)
    before = view.sides[_ENEMY].marks
    wreck = [
        at for index, at in enumerate(view.rules.cells) if marks[index] == SUNK != before[index]
    ]
    # The protocol does not say which of the ships of one length it was.
    ship_id = next(id_ for id_, length in view.afloat(_ENEMY).items() if length == len(wreck))
    return Shot(_ME, _ENEMY, cell, Result.SUNK, Ship.covering(ship_id, wreck))

"""The bot's side of the raw protocol, which is how `run_bot` plays in the arena."""

import os
import socket
from contextlib import suppress

from battleship._defaults import RULES_VARIABLE
from battleship.client.address import Address
from battleship.client.checked_bot import CheckedBot
from battleship.client.endings import end_in_arena
from battleship.client.errors import Unreachable
from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.events import Placed, Result, Shot, Turn
from battleship.core.rules import Rules, restore_rules
from battleship.core.ships import Ship
from battleship.core.text import quote
from battleship.core.view import HIT, MISS, SUNK, UNSHOT, View
from battleship.protocol.raw import BOARD_REQUEST, GAME_OVER, WANTS_ENDING, Ending

_ME, _ENEMY = 0, 1


def play_raw_games(address: Address, bot: CheckedBot, name: str) -> None:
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
            _play(link, rules, bot, name)
        played = True


def _play(link: socket.socket, rules: Rules, bot: CheckedBot, name: str) -> None:
    view, fired = View(rules, _ME), None
    with link.makefile("rb") as requests:
        while True:
            request = b""
            with suppress(ConnectionError):
                request = requests.readline()
            if request in (GAME_OVER, b""):
                return
            if request.startswith(b"GameOver "):
                bot.end(end_in_arena(Ending.parse(request), rules, name))
                return
            if request == BOARD_REQUEST:
                board = bot.place(view)
                for event in (Placed(_ME, board), Placed(_ENEMY, None), Turn(_ME, 1)):
                    view.apply(event)
                reply = str(board) + WANTS_ENDING.decode() * bot.wants_endings
            elif len(request) == len(rules.cells) + 1:
                if fired and (shot := _result(view, fired, request)):
                    view.apply(shot)
                if view.sides[_ENEMY].marks != request[:-1]:
                    _catch_up(view, request)
                _, [fired] = bot.turn(view)
                reply = str(rules.cells.index(fired))
            else:
                text = request.decode(errors="replace").strip()
                raise Malformed(f"that port does not speak the raw protocol: it sent {quote(text)}")
            with suppress(ConnectionError):
                link.sendall(f"{reply}\n".encode())


def _catch_up(view: View, marks: bytes) -> None:
    """With the shots of an earlier process, whose game on a server this one has taken over."""
    side, cells = view.sides[_ENEMY], view.rules.cells
    for index, cell in enumerate(cells):
        if side.marks[index] == UNSHOT != marks[index]:
            view.apply(Shot(_ME, _ENEMY, cell, Result.MISS if marks[index] == MISS else Result.HIT))
            side.marks[index] = marks[index]
    # Wrecks that touch can be read in several ways, so this is a guess, longest ship first.
    wrecked = {cell for cell, mark in zip(cells, marks, strict=False) if mark == SUNK}
    wrecked -= {cell for ship in side.sunk for cell in ship.cells}
    for ship_id, length in sorted(view.afloat(_ENEMY).items(), key=lambda ship: -ship[1]):
        ships = (
            Ship(ship_id, length, bow, down) for bow in sorted(wrecked) for down in (False, True)
        )
        if found := next((ship for ship in ships if wrecked.issuperset(ship.cells)), None):
            side.sunk += (found,)
            wrecked -= set(found.cells)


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
    ship_id = next((id_ for id_, n in view.afloat(_ENEMY).items() if n == len(wreck)), None)
    return Shot(_ME, _ENEMY, cell, Result.SUNK, Ship.covering(ship_id, wreck)) if ship_id else None

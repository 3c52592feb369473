"""The commands at a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import SystemRandom

from battleship.core.board import Board, parse_ship
from battleship.core.errors import BadTarget, BattleshipError, WrongPhase
from battleship.core.events import Reason
from battleship.core.log import Fired, Forfeited, Laid
from battleship.core.rules import Rules
from battleship.core.text import quote
from battleship.protocol import commands, messages
from battleship.protocol.errors import NoChat, TooFast
from battleship.protocol.names import name_key
from battleship.server.games import actions
from battleship.server.games.table import Table
from battleship.server.sessions.reader import Rest
from battleship.server.sessions.text import TextSession
from battleship.text.narration import boards


def fire(session: TextSession, command: commands.Fire) -> None:
    table, seat = _ready_to_move(session)
    target = None if command.target is None else _seat_of(command.target, session.told.names)
    table.play(Fired(seat, target, command.cells), session.move_answered)


def place(session: TextSession, command: commands.Place) -> None:
    table, seat = _ready_to_move(session)
    rules = table.opened.rules
    try:
        board = _board(command, rules)
    except BattleshipError:
        if not table.ahead:
            table.check_place(seat)  # which is the better reason, if it holds
        asked = session.rules_asked_for
        if not asked or asked.fleet == rules.fleet or asked.essence != rules.essence:
            raise
        # A quick match may have another player's spelling of the same fleet.
        board = _renumbered(_board(command, asked), rules)
    table.play(Laid(seat, board), session.move_answered)


async def resign(session: TextSession, command: commands.Resign) -> None:
    table, seat = session.seated()
    if not session.game_begun:
        raise WrongPhase("the game has not begun: CANCEL stops waiting")
    await table.ask(actions.move, Forfeited([seat], Reason.RESIGNED))


async def call_off(session: TextSession, command: commands.CallOff) -> None:
    table, _ = session.seated()
    await table.ask(actions.call_off, session.signed_in().key)


def show(session: TextSession, command: commands.Show) -> Rest:
    table = session.at_table()
    if table.ahead:
        return table.read(partial(_show, session), session.share)
    _show(session)
    return None


def _show(session: TextSession) -> None:
    if not (view := session.at_table().view_for(session.seat)):
        raise _not_begun()
    names = session.told.names
    session.show(boards(view, names))
    sides = zip(names, view.sides, strict=True)
    session.send_list("SHOW", [messages.Waters(n, side.marks.decode()) for n, side in sides])


async def say(session: TextSession, command: commands.Say) -> None:
    player, table = session.signed_in(), session.at_table()
    if session.lobby.settings.chat == "off":
        raise NoChat("chat is switched off on this server")
    if "silenced" in player.identity.marks:
        raise NoChat("a moderator has silenced you, so you can play but not chat")
    if not session.lobby.chat_allowed[player.key].take():
        limit = session.lobby.settings.chat_per_minute
        raise TooFast(f"say at most {limit} lines a minute, and not all at once")
    await session.lobby.rooms.say(table, player, command.text)


def _board(command: commands.Place, rules: Rules) -> Board:
    if not command.fill_at_random:
        return Board.parse(command.layout, rules)
    kept = [parse_ship(word, rules) for word in command.layout.split()]
    return Board.random(rules, SystemRandom(), kept)


def _renumbered(board: Board, rules: Rules) -> Board:
    """The same layout, with the ids that these rules give to ships of each length."""
    ships = sorted(board.ships, key=lambda ship: ship.length)
    ids = sorted(rules.lengths, key=rules.lengths.__getitem__)
    return replace(board, ships=tuple(replace(s, id=n) for s, n in zip(ships, ids, strict=True)))


def _not_begun() -> WrongPhase:
    return WrongPhase("the game is still waiting for players")


def _ready_to_move(session: TextSession) -> tuple[Table, int]:
    session.check_admitted()
    table, seat = session.seated()
    if not session.game_begun:  # seats shift until then
        raise _not_begun()
    return table, seat


def _seat_of(name: str, names: Sequence[str]) -> int:
    if name in names:
        return names.index(name)
    keys = [name_key(player) for player in names]
    if name_key(name) not in keys:
        raise BadTarget(f"{quote(name)} is not in this game")
    return keys.index(name_key(name))

"""What each command does at a table. A refusal is raised, and has changed nothing."""

from random import SystemRandom

from battleship.core.board import Board, parse_ship
from battleship.core.errors import BadTarget, WrongPhase
from battleship.core.events import Reason
from battleship.core.log import Fired, Forfeited, Laid
from battleship.core.text import quote
from battleship.core.view import View
from battleship.protocol import commands, messages
from battleship.protocol.errors import TooFast
from battleship.protocol.names import name_key
from battleship.server.games.table import Table
from battleship.server.limits import Bucket, Recent
from battleship.server.lobby.presence import Presence
from battleship.server.sessions.text import TextSession
from battleship.server.settings import Settings
from battleship.text.narration import boards


class GameCommands:
    def __init__(self, presence: Presence, settings: Settings) -> None:
        self._presence = presence
        self._chat_per_minute = limit = settings.chat_per_minute
        self._chat = Recent(lambda: Bucket(limit / 60, max(limit / 6, 1)))

    def fire(self, session: TextSession, command: commands.Fire) -> None:
        table, seat = session.seated()
        target = None if command.target is None else _seat_of(command.target, table)
        if not session.game_begun:  # seats shift until then
            raise _not_begun()
        session.play(table, Fired(seat, target, command.cells))

    def place(self, session: TextSession, command: commands.Place) -> None:
        table, seat = session.seated()
        view = _view(session)
        view.check_place(seat)
        if command.fill_at_random:
            kept = [parse_ship(word, view.rules) for word in command.layout.split()]
            board = Board.random(view.rules, SystemRandom(), kept)
        else:
            board = Board.parse(command.layout, view.rules)
        session.play(table, Laid(seat, board))

    async def resign(self, session: TextSession, command: commands.Resign) -> None:
        table, seat = session.seated()
        if not session.game_begun:
            raise WrongPhase("the game has not begun: CANCEL stops waiting")
        await table.ask(Forfeited([seat], Reason.RESIGNED))

    def show(self, session: TextSession, command: commands.Show) -> None:
        view, names = _view(session), session.at_table().names
        session.show(boards(view, names))
        sides = zip(names, view.sides, strict=True)
        session.send_list("SHOW", [messages.Waters(n, side.marks.decode()) for n, side in sides])

    def say(self, session: TextSession, command: commands.Say) -> None:
        name, table = session.signed_in().name, session.at_table()
        if not self._chat[name].take():
            raise TooFast(
                f"say at most {self._chat_per_minute} lines a minute, and not all at once"
            )
        self._presence.tell_room(table.code, messages.Chat(name, command.text))


def _not_begun() -> WrongPhase:
    return WrongPhase("the game is still waiting for players")


def _view(session: TextSession) -> View:
    if view := session.at_table().view_for(session):
        return view
    raise _not_begun()


def _seat_of(name: str, table: Table) -> int:
    keys = [name_key(player) for player in table.names]
    if name_key(name) not in keys:
        raise BadTarget(f"{quote(name)} is not in this game")
    return keys.index(name_key(name))

"""The commands of the text protocol, as methods. Those about a game are in this file."""

from collections.abc import Sequence
from typing import cast

from battleship.client.account import Account
from battleship.client.clubs import Tournaments
from battleship.client.queries import Queries
from battleship.client.state import GameState
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.rules import Rules
from battleship.protocol import coaching, commands, messages
from battleship.protocol.commands import Command, game_code
from battleship.protocol.errors import NotFound, NotInGame
from battleship.protocol.messages import Message
from battleship.protocol.names import check_name


class Client(Account, Queries, Tournaments):
    """A connection for the length of an `async with`.

    A method returns once the server has done what it asks, or raises `Refused`. A link that breaks,
    or is silent for `silence` seconds, is made again for up to `patience` seconds, and a method
    under way carries on; after that everything raises `Unreachable`.
    """

    async def play(
        self, rules: Rules | str = "", *, vs: str | None = None, bots: bool = True
    ) -> GameState:
        """A quick match, with or without `bots`, or a game against the computer at that level."""
        play = commands.Play(str(rules), vs or None, bots)
        game = await self._enter(play)
        self._connection.queue_command = play
        return game

    async def create(
        self,
        rules: Rules | str = "",
        *,
        private: bool = False,
        invite: str | Sequence[str] = (),
        rated: bool = False,
    ) -> GameState:
        """Open a game. A seat is kept for each name to `invite`, and they are told."""
        names = tuple(map(check_name, [invite] if isinstance(invite, str) else invite))
        create = commands.Create(str(rules), private, names, rated)
        return await self._enter(create)

    async def join(self, code: str) -> GameState:
        """Take a seat, accept an invitation, or go to a seat that is yours."""
        return await self._go_to(commands.Join(game_code(code)))

    async def watch(self, code: str) -> GameState:
        return await self._go_to(commands.Watch(game_code(code)))

    async def rematch(self) -> GameState:
        chat = list(self.game.chat) if self.game else []
        game = await self._enter(commands.Rematch())
        if not game.chat:  # the talk goes on
            game.chat.extend(chat)
        return game

    async def decline(self, code: str) -> None:
        code = game_code(code)
        await self._connection.ask(
            commands.Decline(code),
            lambda: code not in self._player.invitations,
        )

    async def cancel(self, code: str | None = None) -> None:
        """Stop waiting or watching, or leave a game that is over.

        With a code, give up a seat in a game that you are not at.
        """
        if code is None:
            await self._connection.ask(commands.Cancel(), lambda: not self.game)
        else:
            code = game_code(code)
            await self._connection.ask(commands.Cancel(code))

    async def fill(self, vs: str | None = None) -> None:
        """Give the empty seats of the game that you created to the computer at that level."""
        game = self._current()
        await self._connection.ask(commands.Fill(vs or None), lambda: game.phase != "waiting")

    async def call_off(self) -> None:
        """End the game with no result, once its `can_call_off` allows that."""
        view = self._current().view
        await self._connection.ask(commands.CallOff(), lambda: view.outcome)

    async def place(self, board: Board | None = None) -> None:
        """With no board, the server places the fleet at random."""
        view = self._current().view
        if board:
            board.check(view.rules)
        place = commands.Place(str(board or ""), fill_at_random=not board)
        await self._connection.ask(place, lambda: not view.must_place)

    async def fire(self, *cells: Cell | str, at: str | None = None) -> None:
        """A whole turn, `at` that player where there are several. It is never fired twice."""
        game = self._current()
        before = len(game.shots)

        def fired() -> bool:
            return any(shot.seat == game.view.seat for shot in game.shots[before:])

        def answered(line: Message) -> bool:
            return isinstance(line, messages.Turn | messages.Over) and fired()

        # Text is sent unread, so that a bad cell is `Refused` like any other bad shot.
        fire = commands.Fire(at or None, cast("list[Cell]", list(cells)))
        await self._connection.ask(fire, fired, answered)

    async def resign(self) -> None:
        view = self._current().view
        side = view.sides[view.seat or 0]
        await self._connection.ask(commands.Resign(), lambda: side.out == "resigned")

    async def say(self, text: str) -> None:
        await self._connection.ask(commands.Say(" ".join(text.split())))

    async def hint(self) -> coaching.Advice:
        """What to fire at the computer this turn. A win is then not rated, but a loss is."""
        return await self._one(commands.Hint(), coaching.Advice)

    def _current(self) -> GameState:
        if self.game is None:
            raise NotInGame("you are not in a game")
        return self.game

    async def _enter(self, command: Command) -> GameState:
        before = self.game
        await self._connection.ask(
            command, lambda: self.game not in (before, None) and not self._current().shots
        )
        self._connection.queue_command = None
        return self._current()

    async def _go_to(self, command: commands.Join | commands.Watch) -> GameState:
        """Either does no harm if it is sent twice."""
        before = self.game
        await self._connection.ask(command)
        if self.game is None or self.game.code != command.game:
            raise NotFound(f"game {command.game} was cancelled")
        if self.game is not before:
            self._connection.queue_command = None
        return self.game

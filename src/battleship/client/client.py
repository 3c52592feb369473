"""The commands of the text protocol, as methods."""

import ssl
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Self, TypeVar, cast

from battleship.client.address import Address
from battleship.client.reconnect import ReconnectingConnection, ends_with, game_told
from battleship.client.state import GameState
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.habits import Profile
from battleship.core.review import Review
from battleship.core.rules import Rules
from battleship.protocol import coaching, commands, messages
from battleship.protocol.commands import Command, game_code
from battleship.protocol.errors import NotInGame
from battleship.protocol.messages import Message
from battleship.protocol.names import check_name

_Row = TypeVar("_Row", bound=Message)


class Client:
    """A connection for the length of an `async with`.

    A method returns once the server has done what it asks, or raises `Refused`. A link that breaks,
    or is silent for `silence` seconds, is made again for up to `patience` seconds, and a method
    under way carries on; after that everything raises `Unreachable`.
    """

    def __init__(
        self,
        server: str = "localhost",
        *,
        tls: ssl.SSLContext | None = None,
        silence: float = 10,
        patience: float = 60,
    ) -> None:
        """`server` is HOST or HOST:PORT. After `tls://` it is verified, by `tls` if given."""
        self._connection = ReconnectingConnection(Address.parse(server), tls, silence, patience)

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.close()

    @property
    def name(self) -> str | None:
        return self._connection.welcome.name if self._connection.welcome else None

    @property
    def token(self) -> str | None:
        return self._connection.welcome.token if self._connection.welcome else None

    @property
    def game(self) -> GameState | None:
        """The game being played or watched, always up to date."""
        return self._connection.game

    @property
    def connected(self) -> bool:
        return self._connection.connected

    @property
    def paused(self) -> bool:
        """Whether the server has said that it cannot store moves just now."""
        return self._connection.paused

    def listen(self) -> AsyncIterator[Message]:
        """From this call on, each piece of news once. `game` may already be ahead of it."""
        return self._connection.listen()

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something to be true of this client or its game."""
        await self._connection.until(condition)

    async def hello(self, name: str | None = None, token: str | None = None) -> None:
        """Be a guest, take a free name, or come back to one; `game` is then the game resumed."""
        hello = commands.Hello(check_name(name), token) if name else commands.Hello(None, None)
        await self._connection.ask(hello, ends_with(messages.Welcome), lambda: self.name)
        await self._connection.catch_up()

    async def play(self, rules: Rules | str = "", *, vs: str | None = None) -> GameState:
        """A quick match, or a game against the computer at that level."""
        return await self._enter(commands.Play(str(rules), vs or None), again_if_dropped=True)

    async def create(self, rules: Rules | str = "", *, private: bool = False) -> GameState:
        return await self._enter(commands.Create(str(rules), private))

    async def join(self, code: str) -> GameState:
        return await self._enter(commands.Join(game_code(code)))

    async def watch(self, code: str) -> GameState:
        return await self._enter(commands.Watch(game_code(code)))

    async def rematch(self) -> GameState:
        return await self._enter(commands.Rematch())

    async def cancel(self) -> None:
        """Stop waiting or watching, or leave a game that is over."""
        await self._connection.ask(
            commands.Cancel(), ends_with(messages.Cancelled), lambda: not self.game
        )

    async def place(self, board: Board | None = None) -> None:
        """With no board, the server places the fleet at random."""
        view = self._current().view
        if board:
            board.check(view.rules)
        place = commands.Place(str(board or ""), fill_at_random=not board)
        await self._connection.ask(place, ends_with(messages.Placed), lambda: not view.must_place)

    async def fire(self, *cells: Cell | str, at: str | None = None) -> None:
        """A whole turn, `at` that player where there are several. It is never fired twice."""
        game = self._current()
        before = len(game.shots)

        def fired() -> bool:
            return any(shot.seat == game.view.seat for shot in game.shots[before:])

        def answered(lines: Sequence[Message]) -> bool:
            return isinstance(lines[-1], messages.Turn | messages.Over) and fired()

        # Text is sent unread, so that a bad cell is `Refused` like any other bad shot.
        fire = commands.Fire(at or None, cast("list[Cell]", list(cells)))
        await self._connection.ask(fire, answered, fired)

    async def resign(self) -> None:
        view = self._current().view

        def resigned() -> bool:
            return view.seat is not None and view.sides[view.seat].out == "resigned"

        def answered(lines: Sequence[Message]) -> bool:
            return isinstance(lines[-1], messages.Out | messages.Over) and resigned()

        await self._connection.ask(commands.Resign(), answered, resigned)

    async def say(self, text: str) -> None:
        def echoed(lines: Sequence[Message]) -> bool:
            return isinstance(lines[-1], messages.Chat) and lines[-1].player == self.name

        await self._connection.ask(commands.Say(" ".join(text.split())), echoed)

    async def ping(self) -> None:
        """Return once everything that the server has sent so far is in `game`."""
        await self._connection.catch_up()

    async def games(self) -> list[messages.Listed]:
        return await self._rows(commands.ListGames(), messages.Listed)

    async def history(
        self, player: str | None = None, *, before: str | None = None, limit: int = 20
    ) -> list[messages.Past]:
        """Newest first. For the next page, give the last game's code as `before`."""
        history = commands.History(_name(player), game_code(before) if before else None, limit)
        return await self._rows(history, messages.Past)

    async def replay(self, code: str) -> list[Message]:
        """A finished game's lines, from `Game` on. A `GameState` can step through them."""
        lines = await self._connection.ask(
            commands.Replay(game_code(code)), ends_with(messages.End)
        )
        return lines[lines.index(messages.Begin("REPLAY")) + 1 : -1]

    async def review(self, code: str) -> Review:
        """A finished game with every shot judged."""
        lines = await self._connection.ask(
            commands.Review(game_code(code)), ends_with(messages.End)
        )
        return coaching.read_review(lines)

    async def profile(self, player: str | None = None) -> Profile:
        """Their rating over time, where they hide and where they shoot first."""
        lines = await self._connection.ask(commands.Profile(_name(player)), ends_with(messages.End))
        return coaching.read_profile(lines)

    async def hint(self) -> coaching.Advice:
        """What to fire at the computer this turn. The game is then not rated."""
        return await self._one(commands.Hint(), coaching.Advice)

    async def top(self, limit: int = 20) -> list[messages.Rank]:
        return await self._rows(commands.Top(limit), messages.Rank)

    async def record(self, player: str | None = None) -> messages.Rank:
        return await self._one(commands.Record(_name(player)), messages.Rank)

    async def presets(self) -> list[messages.Preset]:
        return await self._rows(commands.Options(), messages.Preset)

    async def levels(self) -> list[messages.Level]:
        return await self._rows(commands.Options(), messages.Level)

    async def shot_rules(self) -> list[messages.ShotRule]:
        """The words that `shots=` takes besides a number. An older server lists none."""
        return await self._rows(commands.Options(), messages.ShotRule)

    async def check_rules(self, rules: str) -> Rules:
        """What those words mean on this server, which may have presets of its own."""
        return (await self._one(commands.CheckRules(rules), messages.FullRules)).rules

    def _current(self) -> GameState:
        if self.game is None:
            raise NotInGame("you are not in a game")
        return self.game

    async def _enter(self, command: Command, *, again_if_dropped: bool = False) -> GameState:
        before = self.game
        await self._connection.ask(command, game_told, lambda: self.game not in (before, None))
        self._connection.queue_command = command if again_if_dropped else None
        return self._current()

    async def _rows(self, command: Command, kind: type[_Row]) -> list[_Row]:
        lines = await self._connection.ask(command, ends_with(messages.End))
        return [row for row in lines if isinstance(row, kind)]

    async def _one(self, command: Command, kind: type[_Row]) -> _Row:
        return cast("_Row", (await self._connection.ask(command, ends_with(kind)))[-1])


def _name(player: str | None) -> str | None:
    return check_name(player) if player else None

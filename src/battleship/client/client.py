"""The commands of the text protocol, as methods."""

import ssl
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Self, TypeVar

from battleship.client.address import Address
from battleship.client.channel import Channel, ends_with, story_ends
from battleship.client.state import GameState
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.rules import Rules
from battleship.protocol import messages
from battleship.protocol.commands import game_code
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
        self._channel = Channel(Address.parse(server), tls, silence, patience)

    async def __aenter__(self) -> Self:
        await self._channel.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._channel.close()

    @property
    def name(self) -> str | None:
        return self._channel.welcome.name if self._channel.welcome else None

    @property
    def token(self) -> str | None:
        return self._channel.welcome.token if self._channel.welcome else None

    @property
    def game(self) -> GameState | None:
        """The game being played or watched, always up to date."""
        return self._channel.game

    @property
    def connected(self) -> bool:
        return self._channel.connected

    @property
    def paused(self) -> bool:
        """Whether the server has said that it cannot store moves just now."""
        return self._channel.paused

    def listen(self) -> AsyncIterator[Message]:
        """From this call on, each piece of news once. `game` may already be ahead of it."""
        return self._channel.listen()

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something to be true of this client or its game."""
        await self._channel.until(condition)

    async def hello(self, name: str | None = None, token: str | None = None) -> None:
        """Be a guest, take a free name, or come back to one; `game` is then the game resumed."""
        words = ["HELLO", check_name(name), token or ""] if name else ["HELLO"]
        await self._channel.ask(" ".join(words), ends_with(messages.Welcome), lambda: self.name)
        await self._channel.catch_up()

    async def play(self, rules: Rules | str = "", *, vs: str | None = None) -> GameState:
        """A quick match, or a game against the computer at that level."""
        line = f"PLAY vs={vs} {rules}" if vs else f"PLAY {rules}"
        return await self._enter(line, again_if_dropped=True)

    async def create(self, rules: Rules | str = "", *, private: bool = False) -> GameState:
        return await self._enter(f"CREATE {rules}{' private' * private}")

    async def join(self, code: str) -> GameState:
        return await self._enter(f"JOIN {game_code(code)}")

    async def watch(self, code: str) -> GameState:
        return await self._enter(f"WATCH {game_code(code)}")

    async def rematch(self) -> GameState:
        return await self._enter("REMATCH")

    async def cancel(self) -> None:
        """Stop waiting or watching, or leave a game that is over."""
        await self._channel.ask("CANCEL", ends_with(messages.Cancelled), lambda: not self.game)

    async def place(self, board: Board | None = None) -> None:
        """With no board, the server places the fleet at random."""
        view = self._current().view
        if board:
            board.check(view.rules)
        line = f"PLACE {board or 'RANDOM'}"
        await self._channel.ask(line, ends_with(messages.Placed), lambda: not view.must_place)

    async def fire(self, *cells: Cell | str, at: str | None = None) -> None:
        """A whole turn, `at` that player where there are several. It is never fired twice."""
        game = self._current()
        before = len(game.shots)

        def fired() -> bool:
            return any(shot.seat == game.view.seat for shot in game.shots[before:])

        def answered(lines: Sequence[Message]) -> bool:
            return isinstance(lines[-1], messages.Turn | messages.Over) and fired()

        line = " ".join(["FIRE", *([f"@{at}"] if at else []), *map(str, cells)])
        await self._channel.ask(line, answered, fired)

    async def resign(self) -> None:
        view = self._current().view

        def resigned() -> bool:
            return view.seat is not None and view.sides[view.seat].out == "resigned"

        def answered(lines: Sequence[Message]) -> bool:
            return isinstance(lines[-1], messages.Out | messages.Over) and resigned()

        await self._channel.ask("RESIGN", answered, resigned)

    async def say(self, text: str) -> None:
        def echoed(lines: Sequence[Message]) -> bool:
            return isinstance(lines[-1], messages.Chat) and lines[-1].player == self.name

        await self._channel.ask(f"SAY {' '.join(text.split())}", echoed)

    async def ping(self) -> None:
        """Return once everything that the server has sent so far is in `game`."""
        await self._channel.catch_up()

    async def games(self) -> list[messages.Listed]:
        return await self._rows("LIST", messages.Listed)

    async def history(
        self, player: str | None = None, *, before: str | None = None, limit: int = 20
    ) -> list[messages.Past]:
        """Newest first. For the next page, give the last game's code as `before`."""
        line = f"HISTORY {check_name(player) if player else ''} limit={limit}"
        line += f" before={game_code(before)}" if before else ""
        return await self._rows(line, messages.Past)

    async def replay(self, code: str) -> list[Message]:
        """A finished game's lines, from `Game` on. A `GameState` can step through them."""
        lines = await self._channel.ask(f"REPLAY {game_code(code)}", ends_with(messages.End))
        return lines[lines.index(messages.Begin("REPLAY")) + 1 : -1]

    async def top(self, limit: int = 20) -> list[messages.Rank]:
        return await self._rows(f"TOP {limit}", messages.Rank)

    async def record(self, player: str | None = None) -> messages.Rank:
        line = f"RECORD {check_name(player) if player else ''}"
        return (await self._rows(line, messages.Rank, last=messages.Rank))[0]

    async def presets(self) -> list[messages.Preset]:
        return await self._rows("OPTIONS", messages.Preset)

    async def levels(self) -> list[messages.Level]:
        return await self._rows("OPTIONS", messages.Level)

    async def check_rules(self, rules: str) -> Rules:
        """What those words mean on this server, which may have presets of its own."""
        [found] = await self._rows(f"RULES {rules}", messages.FullRules, last=messages.FullRules)
        return found.rules

    def _current(self) -> GameState:
        if self.game is None:
            raise NotInGame("you are not in a game")
        return self.game

    async def _enter(self, line: str, *, again_if_dropped: bool = False) -> GameState:
        before = self.game
        await self._channel.ask(line, story_ends, lambda: self.game not in (before, None))
        self._channel.queue_command = line if again_if_dropped else None
        return self._current()

    async def _rows(
        self, line: str, kind: type[_Row], last: type[Message] = messages.End
    ) -> list[_Row]:
        lines = await self._channel.ask(line, ends_with(last))
        return [row for row in lines if isinstance(row, kind)]

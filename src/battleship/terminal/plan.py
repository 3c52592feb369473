"""What `battleship play` was asked to do, and the first steps that both of its clients share."""

import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from battleship.client import Client, GameState
from battleship.client.address import Address
from battleship.client.tokens import TokenFile, server_key
from battleship.core.board import Board
from battleship.core.rules import Rules

_SOLO = "solo"
_SOLO_NAME = "player"


class PrivateServer(NamedTuple):
    address: Address
    lasting: bool
    """Whether its database outlives it, so that a token for it is worth keeping."""


@dataclass(frozen=True, slots=True)
class Plan:
    private_server: Callable[[], AbstractAsyncContextManager[PrivateServer]]
    """Starts a server for this player alone."""
    server: Address | None = None
    tls: ssl.SSLContext | None = None
    name: str | None = None
    token: str | None = None
    rules: str | None = None
    vs: str | None = None
    join: str | None = None
    watch: str | None = None
    create: bool = False
    private: bool = False
    board_for: Callable[[Rules], Board] | None = None
    """The fleet from `--board`. Raises `BattleshipError`, saying how it does not suit the game."""
    bell: bool = False

    @property
    def names_a_game(self) -> bool:
        return self.rules is not None or any([self.vs, self.join, self.watch, self.create])

    @property
    def venue(self) -> Address | None:
        """Where that game is played; None for a private server."""
        return self.server or (None if self.vs else Address("localhost"))

    @asynccontextmanager
    async def connect(
        self, server: Address | None, name: str | None, *, patience: float = 60
    ) -> AsyncIterator[Client]:
        """A client that has said HELLO there, or on a private server for None."""
        token = self.token if server and name == self.name else None
        async with AsyncExitStack() as stack:
            if server is None:
                server, lasting = await stack.enter_async_context(self.private_server())
                tokens = stack.enter_context(TokenFile(_SOLO))
                name = name or tokens.last_name() or _SOLO_NAME
            else:
                lasting, tokens = True, stack.enter_context(TokenFile(server_key(server)))
            client = Client(str(server), tls=self.tls, patience=patience)
            await stack.enter_async_context(client)
            if lasting:
                await tokens.sign_in(client, name, token)
            else:
                await client.hello(name)
            yield client

    @staticmethod
    def is_free(server: Address | None, name: str) -> bool:
        """Whether no other terminal on this machine is playing there under that name."""
        return TokenFile(server_key(server) if server else _SOLO).is_free(name)

    async def begin(self, client: Client) -> GameState:
        """Enter the game that was asked for."""
        if self.watch:
            return await client.watch(self.watch)
        if self.join:
            if self.board_for:  # find out before taking a seat that others are waiting on
                self.board_for((await client.watch(self.join)).rules)
            return await client.join(self.join)
        if self.board_for:
            self.board_for(await client.check_rules(self.rules or ""))
        if self.create:
            return await client.create(self.rules or "", private=self.private)
        return await client.play(self.rules or "", vs=self.vs)


def is_under_way(game: GameState | None) -> bool:
    """Whether the player still has a part in this game, and so cannot start another."""
    if game is None or game.view.seat is None or game.phase == "over":
        return False
    return not game.view.sides[game.view.seat].out


def join_command(server: Address | None, code: str) -> str:
    """What a friend types to take a seat in that game."""
    flag = "" if server in (None, Address("localhost")) else f" --server {server}"
    return f"battleship play{flag} --join {code}"

"""The part of `Client` that the others are built on: its connection, and what that knows."""

import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Self, TypeVar

from battleship.client.address import Address
from battleship.client.errors import Refused
from battleship.client.reconnect import Options, ReconnectingConnection
from battleship.client.state import GameState
from battleship.protocol.commands import Command, Ping
from battleship.protocol.messages import Message

_Row = TypeVar("_Row", bound=Message)


class BaseClient:
    def __init__(
        self,
        server: str = "localhost",
        *,
        tls: ssl.SSLContext | None = None,
        silence: float = 10,
        patience: float = 60,
        confirm: bool = False,
        password: str | None = None,
    ) -> None:
        """`server` is HOST or HOST:PORT. After `tls://` it is verified, by `tls` if given.

        A client for people should `confirm`: nothing then counts as seen until it calls `seen`.
        The club's `password` is sent only to a server that asks for one.
        """
        options = Options(tls, silence, patience, confirm, password)
        self._connection = ReconnectingConnection(Address.parse(server), options)
        self._player = self._connection.player

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.close()

    @property
    def name(self) -> str | None:
        known = self._player.welcome or self._player.status
        return known.name if known else None

    @property
    def token(self) -> str | None:
        return self._player.welcome.token if self._player.welcome else None

    @property
    def game(self) -> GameState | None:
        """The game being played or watched, always up to date."""
        return self._player.game

    @property
    def connected(self) -> bool:
        return self._connection.connected

    @property
    def paused(self) -> bool:
        """Whether the server has said that it cannot store moves just now."""
        return self._player.paused

    def listen(self) -> AsyncIterator[Message]:
        """From this call on, each piece of news once. `game` may already be ahead of it."""
        return self._connection.listen()

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something to be true of this client or its game."""
        await self._connection.until(condition)

    async def ping(self) -> None:
        """Return once everything that the server has sent so far is in `game`."""
        with suppress(Refused):  # a refusal comes after those lines just as well
            await self._connection.ask(Ping(None))

    async def _rows(self, command: Command, kind: type[_Row]) -> list[_Row]:
        lines = await self._connection.ask(command)
        return [row for row in lines if isinstance(row, kind)]

    async def _one(self, command: Command, kind: type[_Row]) -> _Row:
        return (await self._rows(command, kind))[-1]

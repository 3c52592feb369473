"""A short visit to a server, which takes nobody's seat."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

import click

from battleship import _defaults
from battleship.cli.shared.servers import server_options
from battleship.client import Client
from battleship.client.address import Address
from battleship.client.tokens import TokenFile, server_key
from battleship.core.errors import BattleshipError
from battleship.protocol.names import check_name

_Answer = TypeVar("_Answer")
_PATIENCE = 5


@dataclass(frozen=True, slots=True)
class Visit:
    server: Address
    tls: ssl.SSLContext | None
    name: str | None
    password: str | None = field(repr=False)
    token: str | None = field(repr=False)

    def look(self, ask: Callable[[Client], Awaitable[_Answer]]) -> _Answer:
        """As the player if this machine knows one, and otherwise as nobody."""
        return asyncio.run(self._run(ask, needs_name=False, may_claim=False))

    def act(
        self, ask: Callable[[Client], Awaitable[_Answer]], *, may_claim: bool = False
    ) -> _Answer:
        """As the player. If it `may_claim`, a name that is free is taken."""
        return asyncio.run(self._run(ask, needs_name=True, may_claim=may_claim))

    async def _run(
        self, ask: Callable[[Client], Awaitable[_Answer]], *, needs_name: bool, may_claim: bool
    ) -> _Answer:
        with TokenFile(server_key(self.server), self.password) as tokens:
            async with Client(
                str(self.server),
                tls=self.tls,
                patience=_PATIENCE,
                confirm=True,
                password=tokens.password,
            ) as client:
                if await tokens.follow(client, self.name, self.token):
                    pass
                elif may_claim and self.name and not self.token:
                    await tokens.sign_in(client, self.name)
                elif needs_name:
                    raise BattleshipError(self._why_unknown())
                return await ask(client)

    def _why_unknown(self) -> str:
        if self.token:
            return f"that is not the token of {self.name}"
        if self.name:
            return f"this machine has no token for {self.name} at {self.server}: give --token"
        return f"this machine has no name at {self.server} yet: give --name"


def visit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `visit: Visit`."""

    @server_options
    @click.option("--name", metavar="NAME", help="Default: your last name on that server.")
    @click.option(
        "--token",
        metavar="TOKEN",
        envvar="BATTLESHIP_TOKEN",
        help="The token of --name, if it is not saved on this machine.",
    )
    @wraps(command)
    def with_visit(
        server: Address | None,
        tls: ssl.SSLContext | None,
        password: str | None,
        name: str | None,
        token: str | None,
        **rest: Any,
    ) -> None:
        if token and not name:
            raise click.UsageError("--token needs --name")
        server = server or Address("localhost", _defaults.TEXT_PORT)
        command(visit=Visit(server, tls, name and check_name(name), password, token), **rest)

    return with_visit

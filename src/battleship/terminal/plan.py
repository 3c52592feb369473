"""What `battleship play` was asked to do, and the first steps that both of its clients share."""

import ssl
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from battleship.client import Client, GameState, Refused, messages
from battleship.client.address import Address
from battleship.client.tokens import SOLO, TokenFile, server_key
from battleship.core.board import Board
from battleship.core.rules import Rules
from battleship.protocol.names import name_key
from battleship.terminal import replays, yours
from battleship.terminal.login import Destination, Login

SLOW_CLOCK = "24h"
"""For a slow game, unless the player gives another."""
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
    bots: bool = True
    join: str | None = None
    watch: str | None = None
    create: bool = False
    private: bool = False
    board_for: Callable[[Rules], Board] | None = None
    """The fleet from `--board`. Raises `BattleshipError`, saying how it does not suit the game."""
    check_presets: Callable[[Mapping[str, Rules]], None] | None = None
    """Raises `BattleshipError` if, with the server's presets, `--rules` and `--board` clash."""
    bell: bool = False
    challenge: str | None = None
    rated: bool = False
    tournament: str | None = None
    password: str | None = None

    @property
    def names_a_game(self) -> bool:
        ways_in = self.vs, self.join, self.watch, self.create, self.challenge
        return self.rules is not None or not self.bots or any(ways_in)

    @property
    def destination(self) -> Destination:
        """Where that game is played, and as whom."""
        server = self.server or (None if self.vs else Address("localhost"))
        return Destination(server, self.name, self.token if server else None, self.password)

    @asynccontextmanager
    async def connect(self, where: Destination, *, patience: float = 60) -> AsyncIterator[Login]:
        """A client that has said HELLO there, and follows what is its player's."""
        server, name = where.server, where.name
        async with AsyncExitStack() as stack:
            if server is None:
                server, lasting = await stack.enter_async_context(self.private_server())
                tokens = stack.enter_context(TokenFile(SOLO))
                name = name or tokens.last_name() or _SOLO_NAME
            else:
                lasting = True
                tokens = stack.enter_context(TokenFile(server_key(server), where.password))
            client = await stack.enter_async_context(self._client(server, tokens, patience))
            if lasting:
                await tokens.sign_in(client, name, where.token)
            else:
                await client.hello(name)
            await client.status()
            page_url = await client.page_url() if where.server else None
            yield Login(client, where.server, tokens, page_url)

    @asynccontextmanager
    async def follow(self, where: Destination, *, patience: float = 60) -> AsyncIterator[Client]:
        """A client that takes no seat. Its `held` is None unless this machine has the name."""
        assert where.server is not None
        tokens = TokenFile(server_key(where.server), where.password)
        async with self._client(where.server, tokens, patience) as client:
            if name := where.name or tokens.last_name():
                with suppress(Refused):
                    await tokens.follow(client, name)
            yield client

    def _client(self, server: Address, tokens: TokenFile, patience: float) -> Client:
        password = tokens.password
        return Client(str(server), tls=self.tls, patience=patience, confirm=True, password=password)

    @staticmethod
    def is_free(server: Address | None, name: str) -> bool:
        """Whether no other terminal on this machine is playing there under that name."""
        return TokenFile(server_key(server) if server else SOLO).is_free(name)

    @staticmethod
    def held_back(login: Login) -> messages.Yours | None:
        """The game to finish first: a live one, or any where there is no lobby to find it in."""
        client = login.client
        return yours.live(client) if login.server else next(iter(yours.under_way(client)), None)

    def why_back_in(self, row: messages.Yours, me: str | None) -> str:
        if (code := self.join or self.watch) and code.upper() != row.game:
            return f"{yours.kept_by(row, me)}, and then {'join' if self.join else 'watch'} {code}"
        return "you have a game under way, so you are back in it"

    async def begin(self, client: Client) -> GameState:
        """Enter the game that was asked for."""
        await yours.leave_queue(client)
        if self.watch:
            return await client.watch(self.watch)
        if self.join:
            if self.board_for:  # find out before taking a seat that others are waiting on
                self.board_for((await client.watch(self.join)).rules)
            try:
                return await client.join(self.join)
            except Refused as refusal:
                await replays.instead_of_joining(client, self.join, refusal)
                where = f" --server {self.server}" if self.server else ""
                advice = f"`battleship replay {self.join}{where}` shows it"
                raise Refused(refusal.code, f"game {self.join} is over: {advice}") from None
        if self.check_presets:
            self.check_presets({row.name: row.rules for row in await client.presets()})
        rules = await client.check_rules(self.rules) if self.rules else None
        if self.board_for:
            self.board_for(rules or Rules())
        if code := self._standing_challenge(client, rules):
            return await client.join(code)
        if self.create or self.challenge:
            return await client.create(
                self.rules or "",
                private=self.private,
                invite=self.challenge or (),
                rated=self.rated,
            )
        return await client.play(self.rules or "", vs=self.vs, bots=self.bots)

    def _standing_challenge(self, client: Client, rules: Rules | None) -> str | None:
        """The one that the same command made before."""
        key = name_key(self.challenge or "")
        waiting = (row for row in client.yours if row.state == "waiting" and row.player)
        suitable = (row for row in waiting if rules in (None, row.rules))
        return next((row.game for row in suitable if name_key(row.player or "") == key), None)

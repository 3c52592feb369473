"""Where `history`, `replay` and `top` look: a server, or a database read directly."""

import shlex
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, TypeVar

import click

from battleship import _defaults
from battleship.cli.shared.output import say
from battleship.cli.shared.servers import server_options
from battleship.client import Client, Refused, Unreachable
from battleship.client.address import Address
from battleship.client.tokens import SOLO, TokenFile, server_key
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.protocol.commands import MAX_ROWS
from battleship.protocol.errors import NotFound
from battleship.protocol.messages import Past
from battleship.server.players.queries import Queries
from battleship.store.history import OPERATOR
from battleship.store.opening import open_store

Archive = Client | Queries
"""Both have `replay`, `review`, `top` and `record`."""
_MOST_NAMES = 5
_Answer = TypeVar("_Answer")


@dataclass(frozen=True, slots=True)
class Source:
    server: Address | None
    tls: ssl.SSLContext | None
    db: str | None
    password: str | None = None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Archive]:
        """The one that was named, or else the first on this machine."""
        async with aclosing(self._each()) as archives:
            async for archive, label in archives:
                if not (self.server or self.db):
                    more = _defaults.solo_db().exists() and label != str(_defaults.solo_db())
                    hint = " Games played with no server are under --solo." * more
                    say(printable(f"From {label}.{hint}"), err=True)
                yield archive
                return
        raise BattleshipError("there are no games on this machine yet: give --server or --db")

    async def history(self, player: str | None, before: str | None, limit: int) -> list[Past]:
        """A server adds the private games of a name that is saved here. A database has all."""
        async with self.open() as archive:
            return await self._pages(archive, player, before, limit)

    @asynccontextmanager
    async def games_of(self, player: str, limit: int) -> AsyncIterator[tuple[Archive, list[Past]]]:
        """The first archive that has any, and their last games there."""
        async with aclosing(self._each()) as archives:
            async for archive, label in archives:
                games = []
                with suppress(NotFound, Refused):
                    games = await self._pages(archive, player, None, limit)
                if games:
                    if not (self.server or self.db):
                        say(printable(f"From {label}."), err=True)
                    yield archive, games
                    return
        raise NotFound(f"{player} finished no game here. The arena keeps its games if given --save")

    @property
    def options(self) -> str:
        """For the end of a command that is to look in the same place. A URL may have a password."""
        if self.db:
            return f" --db {'URL' if '://' in self.db else shlex.quote(self.db)}"
        return f" --server {self.server}" if self.server else ""

    async def _pages(
        self, archive: Archive, player: str | None, before: str | None, limit: int
    ) -> list[Past]:
        games: list[Past] = []
        read = await self._history_of(archive, player)
        while wanted := min(limit - len(games), MAX_ROWS):
            games += (page := await read(player, before=before, limit=wanted))
            if len(page) < wanted:
                break
            before = page[-1].game
        return games

    async def last_game(self, player: str | None) -> str:
        """The code of that player's newest game, or else of any name's that is saved here."""
        games: list[Past] = []
        async with aclosing(self._each()) as archives:
            async for archive, _ in archives:
                for name in [player] if player else self.own_names(archive)[:_MOST_NAMES]:
                    with suppress(NotFound, Refused):
                        games += await (await self._history_of(archive, name))(name, limit=1)
        if not games:
            raise NotFound(f"{player or 'you'} finished no game here, so give a game's code")
        return max(games, key=lambda past: past.ended).game

    def own_names(self, archive: Archive) -> list[str]:
        """Those under which this user has played there, the last first."""
        usual = {str(_defaults.solo_db()): SOLO, str(_defaults.server_db()): None}
        if isinstance(archive, Queries) and archive.label not in usual:
            return []
        server = usual[archive.label] if isinstance(archive, Queries) else None
        with suppress(BattleshipError):  # a damaged file must not keep a game from being read
            return TokenFile(server or server_key(self._address)).names()
        return []

    async def _history_of(
        self, archive: Archive, player: str | None
    ) -> Callable[..., Awaitable[list[Past]]]:
        if isinstance(archive, Queries):
            return partial(archive.history, before=None, reader=OPERATOR)
        with TokenFile(server_key(self._address), self.password) as tokens, suppress(Refused):
            if not (player and await tokens.follow(archive, player)):
                await tokens.follow(archive, None)
        return archive.history

    async def find(self, code: str, ask: Callable[[Archive], Awaitable[_Answer]]) -> _Answer:
        """A code is enough to find a game in any of this machine's archives."""
        misses: list[BattleshipError] = []
        async with aclosing(self._each()) as archives:
            async for archive, _ in archives:
                try:
                    return await ask(archive)
                except (NotFound, Refused) as error:
                    misses.append(error)
        raise misses[0] if misses else NotFound(f"there is no game {code} on this machine")

    @property
    def _address(self) -> Address:
        return self.server or Address("localhost", _defaults.TEXT_PORT)

    async def _each(self) -> AsyncGenerator[tuple[Archive, str]]:
        async with AsyncExitStack() as stack:
            if not self.db:
                address = self._address
                try:
                    password = TokenFile(server_key(address), self.password).password
                    # It confirms nothing, so the player is still told what they have missed.
                    client = Client(
                        str(address), tls=self.tls, patience=5, confirm=True, password=password
                    )
                    await stack.enter_async_context(client)
                except Unreachable:
                    if self.server:
                        raise
                else:
                    yield client, f"the server at {address}"
            usual = (_defaults.server_db(), _defaults.solo_db(), _defaults.arena_db())
            found = [] if self.server else [str(path) for path in usual if path.exists()]
            for location in [self.db] if self.db else found:
                store = await open_store(location, serving=False, purpose="read")
                stack.push_async_callback(store.close)
                yield Queries(store), store.label


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `source: Source` and `as_json: bool`."""

    @server_options
    @click.option("--db", metavar="PATH|URL", help="Read this database, with no server needed.")
    @click.option("--solo", is_flag=True, help="Games against the computer with no server.")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @wraps(command)
    def with_source(
        server: Address | None,
        tls: ssl.SSLContext | None,
        password: str | None,
        db: str | None,
        solo: bool,
        **rest: Any,
    ) -> None:
        if bool(server) + bool(db) + solo > 1:
            raise click.UsageError("give only one of --server, --db and --solo")
        command(
            source=Source(server, tls, str(_defaults.solo_db()) if solo else db, password), **rest
        )

    return with_source

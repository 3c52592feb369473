"""What a ban or a new name does to a player's tournaments, games and connections."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from battleship.core.causes import Cause
from battleship.protocol.errors import NotFound
from battleship.server.context import Context
from battleship.server.events import AccountChanged, Banned, Renamed
from battleship.server.games import actions
from battleship.server.games.table import Table
from battleship.server.games.tables import Tables
from battleship.store.records import Damaged
from battleship.store.seats import TO_BE_SEEN

logger = logging.getLogger(__name__)

_ACTS_AT_ONCE = 100


class Sanctions:
    def __init__(
        self, context: Context, tables: Tables, expel: Callable[[str], Awaitable[None]]
    ) -> None:
        self._store, self._relay, self._tables = context.store, context.relay, tables
        self._expel, self._applying = expel, asyncio.Lock()

    async def apply_acts(self) -> None:
        """Those that no server has, however long ago they were made. Twice does no harm."""
        async with self._applying:
            for number, act in (await self._store.acts.pending(_ACTS_AT_ONCE)).items():
                logger.info("%s: %s %s", act.moderator or "the operator", act.act, act.player)
                self._relay.everywhere(AccountChanged(act.player))
                account = await self._store.players.find(act.player)
                if account and act.act == "rename":
                    await self.rename(account.key, account.name)
                if account and "banned" in account.marks:
                    await self._expel(account.key)
                    async for table in self._tables_of(account.key):
                        await table.ask(actions.leave, account.key, Cause.BANNED)
                    self._relay.everywhere(Banned(account.key))
                await self._store.acts.note_applied(number)

    async def rename(self, key: str, name: str) -> None:
        """A table that is missed gets the new name when the player returns to it."""
        async for table in self._tables_of(key):
            await table.ask(actions.rename, key, name)
        self._relay.everywhere(Renamed(key, name))

    async def _tables_of(self, key: str) -> AsyncIterator[Table]:
        for row in await self._store.seats.of(key):
            if row.state not in TO_BE_SEEN:
                with suppress(NotFound, Damaged):
                    yield await self._tables.find(row.game)

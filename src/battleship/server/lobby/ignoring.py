"""Blocking a player's invitations, and muting their chat."""

from typing import Literal

from battleship.core.errors import Illegal
from battleship.server.games.actions import StandUp
from battleship.server.lobby.accounts import Identity, find_player
from battleship.server.lobby.seats import Seats
from battleship.store.base import Store
from battleship.store.ignored import IgnoredPlayer
from battleship.store.records import Account

MOST_IGNORED = 200


class Ignoring:
    def __init__(self, store: Store, seats: Seats) -> None:
        self._store, self._seats = store, seats

    async def find(self, name: str) -> Account:
        return await find_player(self._store, name)

    async def by(self, key: str) -> list[IgnoredPlayer]:
        return await self._store.ignored.by(key)

    async def set(
        self, me: Identity, other: Account, what: Literal["block", "mute"], *, on: bool
    ) -> IgnoredPlayer:
        if other.key == me.key:
            raise Illegal(f"you cannot {what} yourself")
        known = [each.key for each in await self.by(me.key)]
        if on and other.key not in known and len(known) >= MOST_IGNORED:
            raise Illegal(f"you can block or mute at most {MOST_IGNORED} players")
        await self._store.ignored.set(me.key, other.key, what, on=on)
        if on and what == "block":
            for table in await self._seats.kept(me.key):
                if table.seat_of(other.key) == 0 and table.seat_of(me.key) is None:
                    await table.ask(StandUp(me.key))
        found = (each for each in await self.by(me.key) if each.key == other.key)
        return next(found, IgnoredPlayer(other.key, other.name, blocked=False, muted=False))

"""Keeping order, for the operator's commands and for moderators alike.

An act only changes the store, where `games/sanctions.py` finds it.
"""

from collections.abc import Collection
from datetime import UTC, datetime

from battleship.protocol import moderation as lines
from battleship.protocol.errors import NameTaken, NotAllowed
from battleship.protocol.names import name_key
from battleship.protocol.sign_in import Link
from battleship.server.players.accounts import check_new_name, find_player
from battleship.store.acts import LINK_LASTS, Act
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Account

ROWS = 100


def _date(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds // 1000, UTC)


def player_line(account: Account, online: Collection[str] = ()) -> lines.Player:
    marks = ("guest",) * account.guest + account.marks
    return lines.Player(
        account.name, _date(account.created), account.games, account.key in online, marks
    )


class Moderation:
    """`by` is a moderator's key, or None for the operator."""

    def __init__(self, store: Store, clock: Clock, by: str | None = None) -> None:
        self._store, self._clock, self._by = store, clock, by

    async def players(self, search: str | None, skip: int = 0, limit: int = ROWS) -> list[Account]:
        return await self._store.players.search(name_key(search or ""), limit, skip)

    async def acts(self, limit: int = ROWS) -> list[lines.Act]:
        acts = await self._store.acts.latest(limit)
        now = await self._store.names.current(k for a in acts for k in (a.moderator, a.player))
        return [
            lines.Act(
                _date(act.made),
                act.moderator and now.get(act.moderator, act.moderator),
                act.act,
                now.get(act.player, act.player),
                act.detail,
            )
            for act in acts
        ]

    async def mark(self, act: str, name: str) -> Account:
        account = await self._find(name)
        if act == "promote" and account.guest:
            raise NotAllowed(f"{account.name} is a guest: a moderator needs a name")
        await self._store.acts.mark(self._act(act, account))
        return await find_player(self._store, name)

    async def rename(self, name: str, new_name: str) -> Account:
        account = await self._find(name)
        if new_name != account.name:
            taken = NameTaken(f"{new_name} is taken")  # the usual refusal asks for its token
            await check_new_name(self._store, new_name, account.key, if_taken=taken)
            act = self._act("rename", account, f"from {account.name}")
            if not await self._store.acts.rename(act, new_name):
                raise taken
        return await find_player(self._store, name)

    async def link(self, name: str) -> Link:
        account = await self._find(name)
        secret = await self._store.acts.make_link(self._act("link", account))
        return Link(account.name, secret, LINK_LASTS // 1000)

    async def reset_token(self, name: str) -> str:
        return await self._store.acts.reset_token(self._act("reset-token", await self._find(name)))

    async def _find(self, name: str) -> Account:
        account = await find_player(self._store, name)
        if self._by and "moderator" in account.marks:
            raise NotAllowed(f"{account.name} is a moderator: only the operator can do that")
        return account

    def _act(self, act: str, account: Account, detail: str = "") -> Act:
        return Act(self._clock.date(), self._by, act, account.key, detail)

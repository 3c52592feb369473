"""Keeping order, for the operator's commands and for moderators alike.

An act only changes the store. Every server reads the log of acts each second, and so applies an act
to its connections wherever it was made.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, datetime

from battleship.protocol import moderation as lines
from battleship.protocol.errors import NameTaken, NotAllowed
from battleship.protocol.names import name_key
from battleship.protocol.sign_in import Link
from battleship.server.games import registry
from battleship.server.lobby.accounts import check_new_name, find_player
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.seats import Seats
from battleship.store.acts import LINK_LASTS, Act
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Account, Damaged, Unavailable

logger = logging.getLogger(__name__)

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


class ActWatcher:
    def __init__(
        self, store: Store, presence: Presence, seats: Seats, on_rename: Callable[[], None]
    ) -> None:
        self._store, self._presence, self._seats = store, presence, seats
        self._on_rename = on_rename
        self._known: Collection[Act] = ()

    async def start(self) -> None:
        """Whoever connects from now on is read afresh, so older acts need no applying."""
        with suppress(Unavailable, Damaged):
            self._known = set(await self._store.acts.latest(ROWS))

    async def keep_watching(self) -> None:
        while True:
            await asyncio.sleep(registry.SWEEP_SECONDS)
            with suppress(Unavailable, Damaged):
                await self.apply_new_acts()

    async def apply_new_acts(self) -> None:
        latest = await self._store.acts.latest(ROWS)
        new = [act for act in reversed(latest) if act not in self._known]
        self._known = set(latest)
        if len(new) == ROWS:  # there may be more
            self._presence.any_account_may_have_changed()
        for act in new:
            logger.info("%s: %s %s", act.moderator or "the operator", act.act, act.player)
            self._presence.account_changed_here(act.player)
        for act in new:
            account = await self._store.players.find(act.player)
            if account and "banned" in account.marks:
                self._presence.ban(account.key)
                await self._seats.give_up_waiting(account.key)
            if account and act.act == "rename":
                await self._seats.rename(account.key, account.name)
                self._on_rename()

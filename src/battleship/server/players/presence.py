"""The players who are connected, to this server or another, and what is theirs."""

import heapq
from collections.abc import Iterable, Sequence
from typing import Protocol
from weakref import WeakValueDictionary

from battleship._tasks import in_slices
from battleship.core.log import Role
from battleship.core.text import name_key
from battleship.server.context import Context
from battleship.server.events import (
    AboutToNudge,
    AccountChanged,
    Banned,
    Renamed,
    SeatsChanged,
    SignedIn,
    YoursChanged,
)
from battleship.server.players.accounts import Identity
from battleship.store.cluster import Online
from battleship.store.events import NoticesLost
from battleship.store.records import SeatRow
from battleship.store.seats import GONE, TO_BE_SEEN

NOBODY = frozenset[str]()
MOST_UNSEEN = 100
"""Results and notices, of one player. The oldest give way."""


class Holder(Protocol):
    """The one connection that plays under a name."""

    def replace(self) -> None:
        """A newer connection has taken this one's name."""

    def ban(self) -> None: ...


class Follower(Protocol):
    """Any connection that is told what is a player's, whether or not it holds the name."""

    def changed(self) -> None: ...

    def account_changed(self) -> None: ...

    def ask_if_shown(self, game: str) -> None: ...


class Player:
    """One for all of a player's connections to this server."""

    __slots__ = (
        "__weakref__",
        "avoids",
        "changes",
        "followers",
        "holder",
        "identity",
        "key",
        "muted",
        "rows",
        "since",
    )

    def __init__(self, identity: Identity) -> None:
        self.key, self.identity = identity.key, identity
        self.rows: dict[str, SeatRow] = {}
        """As they are stored, by game."""
        self.changes = 0
        self.muted = self.avoids = NOBODY
        """`avoids` has those who have blocked this player too."""
        self.holder: Holder | None = None
        self.since = 0
        self.followers: tuple[Follower, ...] = ()

    @property
    def live(self) -> SeatRow | None:
        """The game, or the place in a queue, that keeps them from any other live one."""
        for row in self.rows.values():
            if row.bound:
                return row
        return None

    def having(self, *states: str) -> list[SeatRow]:
        """Oldest first."""
        rows = [row for row in self.rows.values() if row.state in states]
        return sorted(rows, key=lambda row: row.made)

    def tell(self) -> None:
        for follower in self.followers:
            follower.changed()


class Presence:
    def __init__(self, context: Context) -> None:
        self._context, self._store, self._cluster = context, context.store, context.cluster
        self._players = WeakValueDictionary[str, Player]()
        self._forgetting: set[tuple[str, str, int]] = set()
        subscribe = context.events.subscribe
        subscribe(SeatsChanged, self._seats_changed)
        subscribe(YoursChanged, lambda event: self._reload_soon(event.keys))
        subscribe(AccountChanged, lambda event: self._account_changed([event.key]))
        subscribe(Renamed, lambda event: context.tasks.start(self._renamed(event.key)))
        subscribe(NoticesLost, self._notices_lost)
        subscribe(SignedIn, self._signed_in_elsewhere)
        subscribe(Banned, self._banned)
        subscribe(AboutToNudge, self._about_to_nudge)

    async def player(self, identity: Identity, *, new: bool) -> Player:
        """A `new` one has nothing stored yet."""
        player = self._players.setdefault(identity.key, Player(identity))
        if not new:
            await self.reload(player)
            await self.load_ignored([player.key])
        player.identity = identity
        return player

    async def load_ignored(self, keys: Iterable[str]) -> None:
        for player in self._here(keys):
            player.muted, player.avoids = await self._store.ignored.around(player.key)

    async def reload(self, player: Player) -> None:
        changes, player.changes = None, player.changes + 1
        while changes != player.changes:  # or what was read may be older than what is known
            changes, rows = player.changes, await self._store.seats.of(player.key)
            rows = [row for row in rows if row[:3] not in self._forgetting]
            unseen = [row for row in rows if row.state in TO_BE_SEEN]
            now = await self._store.names.current(_names_in(unseen))
        player.rows = {row.game: _under_new_names(row, now) for row in rows}
        player.tell()
        await self.forget(unseen[:-MOST_UNSEEN])

    async def rows_of(self, key: str) -> Iterable[SeatRow]:
        player = self._players.get(key)
        return (
            player.rows.values() if player and player.followers else await self._store.seats.of(key)
        )

    async def forget(self, rows: Iterable[SeatRow | None]) -> None:
        """Their player has seen these. Nothing happens to a game that goes on."""
        if not (seen := {row[:3] for row in rows if row and row.state in TO_BE_SEEN}):
            return
        self._forgetting |= seen
        self._take_in([SeatRow(*row, 0, GONE) for row in seen])
        try:
            await self._store.seats.forget(seen)
        finally:
            self._forgetting -= seen
        self._context.relay.elsewhere(YoursChanged(list({key for key, _, _ in seen})))

    def hold(self, player: Player, holder: Holder) -> None:
        """From now on this connection has the name, and any older one is sent away."""
        older, player.holder, player.since = player.holder, holder, self._context.clock.now()
        if older:
            older.replace()
        if player.identity.role is not Role.ANONYMOUS:
            self._context.relay.elsewhere(SignedIn(player.key, player.since))
            self._held_changed(player)

    def release(self, player: Player, holder: Holder) -> None:
        if player.holder is holder:
            player.holder = None
            if player.identity.role is not Role.ANONYMOUS:
                self._held_changed(player)

    def follow(self, player: Player, follower: Follower, *, on: bool = True) -> None:
        others = tuple(other for other in player.followers if other is not follower)
        player.followers = (*others, follower) if on else others
        self._publish(player)

    async def held(self, keys: Iterable[str]) -> set[str]:
        """Which of these names some connection has said HELLO under."""
        here = {key: bool((player := self._players.get(key)) and player.holder) for key in keys}
        others = [key for key, holds in here.items() if not holds]
        elsewhere = await self._cluster.online_elsewhere(others) if others else {}
        return {key for key in here if here[key] or elsewhere.get(key)}

    async def is_connected(self, key: str) -> bool:
        """In any way, such as by a page that only looks."""
        player = self._players.get(key)
        here = player is not None and bool(player.holder or player.followers)
        return here or key in await self._cluster.online_elsewhere([key])

    async def named_players(self, limit: int) -> list[str]:
        """The keys of those who are online, in order."""
        here = [each for each in self._players.values() if each.holder or each.followers]
        keys = {player.key for player in here if player.identity.role is Role.NAMED}
        return heapq.nsmallest(limit, keys.union(await self._cluster.named_elsewhere(limit)))

    def _held_changed(self, player: Player) -> None:
        self._publish(player)
        self._context.relay.elsewhere(YoursChanged([player.key]))
        player.tell()

    def _publish(self, player: Player) -> None:
        state = Online(player.identity.role is Role.NAMED, player.holder is not None)
        self._cluster.set_online(player.key, state if player.holder or player.followers else None)

    def _here(self, keys: Iterable[str]) -> list[Player]:
        return [player for key in keys if (player := self._players.get(key))]

    def _seats_changed(self, event: SeatsChanged) -> None:
        self._take_in(event.rows)
        if event.rows:
            self._context.relay.elsewhere(YoursChanged([row.player for row in event.rows]))

    def _take_in(self, rows: Sequence[SeatRow]) -> None:
        for row in rows:
            if player := self._players.get(row.player):
                player.changes += 1
                if row.seq >= player.rows.get(row.game, row).seq:
                    player.rows[row.game] = row
                    if row.state == GONE:
                        del player.rows[row.game]
                    player.tell()

    def _reload_soon(self, keys: Iterable[str]) -> None:
        for player in self._here(keys):
            self._context.tasks.start(self.reload(player))

    def _account_changed(self, keys: Sequence[str]) -> None:
        for player in self._here(keys):
            for follower in player.followers:
                follower.account_changed()

    def _about_to_nudge(self, event: AboutToNudge) -> None:
        for player in self._here([event.key]):
            for follower in player.followers:
                follower.ask_if_shown(event.game)

    async def _renamed(self, key: str) -> None:
        """A finished game's rows keep the names that it was played under."""
        names = await self._store.names.ever_of(key)
        async for player in in_slices(list(self._players.values())):
            if not names.isdisjoint(map(name_key, _names_in(player.having(*TO_BE_SEEN)))):
                await self.reload(player)

    def _notices_lost(self, event: NoticesLost) -> None:
        self._reload_soon(keys := list(self._players))
        self._account_changed(keys)

    def _signed_in_elsewhere(self, event: SignedIn) -> None:
        for player in self._here([event.key]):
            if player.holder and player.since < event.since:
                player.holder.replace()

    def _banned(self, event: Banned) -> None:
        """A raw bot follows nothing, and so would not find out by itself."""
        for player in self._here([event.key]):
            if player.holder:
                player.holder.ban()


def _names_in(rows: Iterable[SeatRow]) -> set[str]:
    return {name for row in rows for name in (row.who, *row.names.split(",")) if name}


def _under_new_names(row: SeatRow, now: dict[str, str]) -> SeatRow:
    if not now:
        return row
    names = ",".join(now.get(name, name) for name in row.names.split(","))
    return row._replace(who=row.who and now.get(row.who, row.who), names=names)

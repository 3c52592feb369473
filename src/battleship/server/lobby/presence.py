"""Who is connected under which name, on any server, and telling them that something has changed."""

import heapq
from collections.abc import Iterable, Sequence
from typing import Protocol

from battleship._tasks import Tasks
from battleship.core.log import Role
from battleship.server.lobby.accounts import Identity
from battleship.server.lobby.notices import Notices
from battleship.store.base import Store
from battleship.store.cluster import Cluster, Online


class Holder(Protocol):
    """The one connection that plays under a name."""

    def replace(self) -> None:
        """A newer connection has taken this one's name."""

    def ban(self) -> None: ...


class Follower(Protocol):
    """Any connection that is told what is a player's, whether or not it holds the name."""

    identity: Identity

    def games_changed(self, *, invitation: bool) -> None: ...

    def account_changed(self) -> None: ...


class Presence:
    def __init__(self, store: Store, cluster: Cluster, notices: Notices, tasks: Tasks) -> None:
        self._store, self._cluster, self._notices, self._tasks = store, cluster, notices, tasks
        self._holders: dict[str, tuple[Holder, Identity]] = {}
        self._followers: dict[str, tuple[Follower, ...]] = {}
        notices.on("signed-in", self._signed_in_elsewhere)
        notices.on("games", self._games_changed)
        notices.on("account", self.account_changed_here)

    def hold(self, identity: Identity, holder: Holder) -> None:
        """From now on this connection has the name, and any older one is sent away."""
        if identity.role is Role.ANONYMOUS:
            return
        older = self._holders.get(identity.key)
        self._holders[identity.key] = holder, identity
        if older and older[0] is not holder:
            older[0].replace()
        self._publish(identity)
        self.games_changed([identity.key])

    def announce(self, identity: Identity) -> None:
        """The name may have an older connection on another server."""
        self._notices.send_to_others("signed-in", identity.key, identity.since)

    def release(self, identity: Identity, holder: Holder) -> None:
        held = self._holders.get(identity.key)
        if held and held[0] is holder:
            del self._holders[identity.key]
            self._publish(identity)
            self.games_changed([identity.key])

    def follow(self, follower: Follower) -> None:
        key = follower.identity.key
        self._followers[key] = (*self._others(follower), follower)
        self._publish(follower.identity)

    def unfollow(self, follower: Follower) -> None:
        key = follower.identity.key
        self._followers[key] = self._others(follower)
        if not self._followers[key]:
            del self._followers[key]
        self._publish(follower.identity)

    def count_followers(self, key: str) -> int:
        return len(self._followers.get(key, ()))

    def games_changed(self, keys: Sequence[str], invitation: bool = False) -> None:
        """With `invitation`, even those who have not asked for their status may need to be told."""
        self._notices.send("games", keys, invitation)

    def account_changed(self, key: str) -> None:
        self._notices.send("account", key)

    def account_changed_here(self, key: str) -> None:
        for follower in self._followers.get(key, ()):
            follower.account_changed()

    def any_account_may_have_changed(self) -> None:
        for key in list(self._followers):
            self.account_changed_here(key)

    def ban(self, key: str) -> None:
        """A raw bot follows nothing, and so would not find out by itself."""
        if held := self._holders.get(key):
            held[0].ban()

    def anything_may_have_changed(self) -> None:
        """Notices are lost in an outage, and a server that dies sends none."""
        self._games_changed(list(self._followers), True)

    def saw_end(self, identity: Identity, game: str) -> None:
        """The player has seen how that game ended, so the next HELLO need not say."""
        if identity.role is not Role.ANONYMOUS:
            self._tasks.start(self.note_told(identity, game))

    async def note_told(self, identity: Identity, game: str) -> None:
        await self._store.players.mark_told(identity.key, game)
        self.games_changed([identity.key])

    async def held(self, keys: Iterable[str]) -> set[str]:
        """Which of these names some connection has said HELLO under."""
        here = {key: key in self._holders for key in keys}
        others = [key for key, holds in here.items() if not holds]
        elsewhere = await self._cluster.online_elsewhere(others) if others else {}
        return {key for key in here if key in self._holders or elsewhere.get(key)}

    async def named_players(self, limit: int) -> list[str]:
        """The keys of those who are online, in order."""
        here = [identity for _, identity in self._holders.values()]
        here += [followers[0].identity for followers in self._followers.values()]
        keys = {identity.key for identity in here if identity.role is Role.NAMED}
        return heapq.nsmallest(limit, keys.union(await self._cluster.named_elsewhere(limit)))

    def _others(self, follower: Follower) -> tuple[Follower, ...]:
        return tuple(f for f in self._followers.get(follower.identity.key, ()) if f is not follower)

    def _publish(self, identity: Identity) -> None:
        holds = identity.key in self._holders
        online = holds or identity.key in self._followers
        state = Online(identity.role is Role.NAMED, holds) if online else None
        self._cluster.set_online(identity.key, state)

    def _signed_in_elsewhere(self, key: str, since: int) -> None:
        if (held := self._holders.get(key)) and held[1].since < since:
            held[0].replace()

    def _games_changed(self, keys: Sequence[str], invitation: bool) -> None:
        for key in keys:
            for follower in self._followers.get(key, ()):
                follower.games_changed(invitation=invitation)

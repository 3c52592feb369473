"""Who is connected under which name, and what they say to each other, across servers."""

from typing import Protocol

from battleship._tasks import Tasks
from battleship.core.log import Role
from battleship.protocol.messages import Away, Back, Message
from battleship.protocol.parsing import parse_message
from battleship.server.games.actions import CallOff
from battleship.server.games.registry import Registry
from battleship.server.lobby.accounts import Identity
from battleship.store.base import Store
from battleship.store.cluster import Cluster
from battleship.store.filing import rematch_claim

_SIGNED_IN = "@"


class Holder(Protocol):
    def replace(self) -> None:
        """A newer connection has taken this one's name."""


class Presence:
    def __init__(self, games: Registry, store: Store, cluster: Cluster, tasks: Tasks) -> None:
        self._games, self._store, self._cluster, self._tasks = games, store, cluster, tasks
        self._holders: dict[str, tuple[Holder, int]] = {}

    def hold(self, identity: Identity, holder: Holder) -> None:
        """From now on this connection has the name, and any older one is sent away."""
        if identity.role is Role.ANONYMOUS:
            return
        if older := self._holders.get(identity.key):
            older[0].replace()
        self._holders[identity.key] = holder, identity.since

    def announce(self, identity: Identity) -> None:
        """The name may have an older connection on another server."""
        self._cluster.post(f"{_SIGNED_IN} {identity.since} {identity.key}")

    def release(self, identity: Identity, holder: Holder) -> None:
        held = self._holders.get(identity.key)
        if held and held[0] is holder:
            del self._holders[identity.key]

    def saw_end(self, identity: Identity, game: str) -> None:
        """The player has seen how that game ended, so the next HELLO need not say."""
        if identity.role is not Role.ANONYMOUS:
            self._tasks.start(self._store.players.mark_told(identity.key, game))

    def call_off_rematch(self, old_game: str) -> None:
        """One of its players has gone."""

        async def call_off() -> None:
            if code := await self._store.holder(rematch_claim(old_game)):
                (await self._games.find(code)).submit(CallOff())

        self._tasks.start(call_off())

    def tell_room(self, game: str, message: Message) -> None:
        """To everybody at that game, on whichever server."""
        self._deliver(game, message)
        self._cluster.post(f"{game} {message}")

    def notice_arrived(self, notice: str) -> None:
        game, _, line = notice.partition(" ")
        if game == _SIGNED_IN:
            since, _, key = line.partition(" ")
            if (held := self._holders.get(key)) and held[1] < int(since):
                held[0].replace()
        elif message := parse_message(line):
            self._deliver(game, message)

    def _deliver(self, game: str, message: Message) -> None:
        if not (table := self._games.get(game)):
            return
        if isinstance(message, Away):
            here = any(viewer.name == message.player for viewer in table.viewers)
            if here or message.player in table.away:
                return
            table.away += (message.player,)
        elif isinstance(message, Back):
            if message.player not in table.away:
                return
            table.away = tuple(name for name in table.away if name != message.player)
        line = f"{message}\n".encode()
        for viewer in table.viewers:
            viewer.hear_room(message, line)

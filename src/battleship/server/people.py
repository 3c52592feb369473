"""Who is connected under which name, and what they say to each other, across servers."""

import logging
from dataclasses import dataclass
from typing import Protocol

from battleship.core.log import Role
from battleship.protocol.errors import BadName, BadToken, NameTaken
from battleship.protocol.messages import Away, Back, Message
from battleship.protocol.names import GUEST, is_reserved, name_key
from battleship.protocol.parsing import parse_message
from battleship.server.limits import NewNames
from battleship.server.settings import Settings
from battleship.server.tables import Tables
from battleship.store.codes import random_code
from battleship.store.records import seat_claim

logger = logging.getLogger(__name__)

_SIGNED_IN = "@"


@dataclass(frozen=True, slots=True)
class Identity:
    name: str
    role: Role
    since: int = 0

    @property
    def key(self) -> str:
        return name_key(self.name)


@dataclass(frozen=True, slots=True)
class Arrival:
    identity: Identity
    token: str
    game: str | None = None
    """The game that they are in, or whose end they have not seen."""


class Holder(Protocol):
    def replace(self) -> None:
        """A newer connection has taken this one's name."""


def anonymous_bot() -> Identity:
    return Identity(f"{GUEST}-bot-{random_code().lower()}", Role.ANONYMOUS)


class People:
    def __init__(self, tables: Tables, settings: Settings) -> None:
        self._tables = tables
        self._store = tables.store
        self._new_names = NewNames(settings)
        self._holders: dict[str, tuple[Holder, int]] = {}

    async def greet(self, name: str | None, token: str | None, origin: str | None) -> Arrival:
        if name is None:
            return await self._new_guest(origin)
        if token is None:
            return await self._new_player(name, origin)
        players, key = self._store.players, name_key(name)
        account = await players.sign_in(key, token)
        if account is None:
            if await players.exists(key):
                raise BadToken(f"that is not the token of {name}")
            raise BadToken(f"nobody has the name {name} here: HELLO without a token takes a name")
        role = Role.GUEST if account.guest else Role.NAMED
        game = await self._store.holder(seat_claim(key)) or account.untold
        identity = Identity(account.name, role, self._tables.clock.now())
        self._tables.cluster.post(f"{_SIGNED_IN} {identity.since} {key}")
        return Arrival(identity, token.lower(), game)

    async def _new_player(self, name: str, origin: str | None) -> Arrival:
        if is_reserved(name):
            raise BadName(f"{name} is reserved: choose another name")
        taken = NameTaken(f"{name} is taken: if it is yours, write HELLO {name} <token>")
        if await self._store.players.exists(name_key(name)):
            raise taken
        self._new_names.spend(origin)
        if arrival := await self._claim(name, Role.NAMED):
            return arrival
        raise taken

    async def _new_guest(self, origin: str | None) -> Arrival:
        self._new_names.spend(origin)
        length = 4
        while not (
            guest := await self._claim(f"{GUEST}-{random_code(length).lower()}", Role.GUEST)
        ):
            length += 1
        return guest

    async def _claim(self, name: str, role: Role) -> Arrival | None:
        identity = Identity(name, role, self._tables.clock.now())
        token = await self._store.players.claim(
            identity.key, name, guest=role is Role.GUEST, now=self._tables.clock.date()
        )
        return Arrival(identity, token) if token else None

    def hold(self, identity: Identity, holder: Holder) -> None:
        if older := self._holders.get(identity.key):
            older[0].replace()
        self._holders[identity.key] = holder, identity.since

    def release(self, identity: Identity, holder: Holder) -> None:
        held = self._holders.get(identity.key)
        if held and held[0] is holder:
            del self._holders[identity.key]

    def tell_room(self, game: str, message: Message) -> None:
        """To everybody at that game, on whichever server."""
        self._deliver(game, message)
        self._tables.cluster.post(f"{game} {message}")

    def notice_arrived(self, notice: str) -> None:
        game, _, line = notice.partition(" ")
        if game == _SIGNED_IN:
            since, _, key = line.partition(" ")
            if (held := self._holders.get(key)) and held[1] < int(since):
                held[0].replace()
        elif message := parse_message(line):
            self._deliver(game, message)

    def _deliver(self, game: str, message: Message) -> None:
        if not (table := self._tables.get(game)):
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
        for viewer in table.viewers:
            viewer.notice(message)

"""Names and their tokens."""

from dataclasses import dataclass

from battleship.core.log import Role
from battleship.protocol.errors import BadName, BadToken, NameTaken, TooFast
from battleship.protocol.names import GUEST, is_reserved, name_key
from battleship.server.limits import Bucket, Recent
from battleship.server.settings import Settings
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.codes import random_code
from battleship.store.records import seat_claim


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


def anonymous_bot() -> Identity:
    return Identity(f"{GUEST}-bot-{random_code().lower()}", Role.ANONYMOUS)


class Accounts:
    def __init__(self, store: Store, clock: Clock, settings: Settings) -> None:
        self._store, self._clock = store, clock
        self._per_hour = per_hour = settings.names_per_hour
        self._new_names = Recent(lambda: Bucket(per_hour / 3600, per_hour))

    async def sign_in(self, name: str | None, token: str | None, origin: str | None) -> Arrival:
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
        identity = Identity(account.name, role, self._clock.now())
        return Arrival(identity, token.lower(), game)

    async def _new_player(self, name: str, origin: str | None) -> Arrival:
        if is_reserved(name):
            raise BadName(f"{name} is reserved: choose another name")
        taken = NameTaken(f"{name} is taken: if it is yours, write HELLO {name} <token>")
        if await self._store.players.exists(name_key(name)):
            raise taken
        self._count_new_name(origin)
        if arrival := await self._claim(name, Role.NAMED):
            return arrival
        raise taken

    async def _new_guest(self, origin: str | None) -> Arrival:
        self._count_new_name(origin)
        length = 4
        while not (
            guest := await self._claim(f"{GUEST}-{random_code(length).lower()}", Role.GUEST)
        ):
            length += 1
        return guest

    def _count_new_name(self, origin: str | None) -> None:
        if origin is not None and not self._new_names[origin].take():
            raise TooFast(f"one address may take {self._per_hour} new names an hour")

    async def _claim(self, name: str, role: Role) -> Arrival | None:
        identity = Identity(name, role, self._clock.now())
        token = await self._store.players.claim(
            identity.key, name, guest=role is Role.GUEST, now=self._clock.date()
        )
        return Arrival(identity, token) if token else None

"""Names and their tokens."""

import asyncio
from dataclasses import dataclass, replace
from typing import NamedTuple

from battleship.core.errors import Illegal
from battleship.core.log import Role
from battleship.core.text import quote
from battleship.protocol import lookalikes
from battleship.protocol.errors import BadName, BadToken, Banned, NameTaken, NotFound
from battleship.protocol.names import COMPUTER, GUEST, name_key
from battleship.server.limits import NewPlayers
from battleship.server.players.devices import Devices, is_link
from battleship.server.settings import Settings
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.codes import random_code
from battleship.store.records import Account


@dataclass(frozen=True, slots=True)
class Identity:
    key: str
    name: str
    role: Role
    marks: tuple[str, ...] = ()


class Arrival(NamedTuple):
    identity: Identity
    token: str


def identity_of(account: Account) -> Identity:
    role = Role.GUEST if account.guest else Role.NAMED
    return Identity(account.key, account.name, role, account.marks)


def anonymous_bot() -> Identity:
    name = f"{GUEST}-bot-{random_code().lower()}"
    return Identity(name, name, Role.ANONYMOUS)


async def find_player(store: Store, name: str) -> Account:
    """By any name that they have had. Raises `NotFound`."""
    if account := await store.players.find(name_key(name)):
        return account
    raise NotFound(f"nobody has the name {name}")


async def check_new_name(
    store: Store, name: str, for_player: str = "", *, if_taken: NameTaken | None = None
) -> None:
    """Raise unless it can be given out, perhaps to the player with that key."""
    holder = await store.players.find(name_key(name))
    await _load_lookalikes()
    shapes = lookalikes.shapes_of(name)
    reserved = {shape for word in (GUEST, COMPUTER) for shape in lookalikes.shapes_of(word)}
    if any(shape.partition("-")[0] in reserved for shape in shapes):
        raise BadName(f"{name} is reserved: choose another name")
    if holder and holder.key != for_player:
        raise if_taken or _taken(name)
    if not all(shapes):
        raise BadName(f"{quote(name)} is no name: nothing in it can be seen")
    if await store.names.look_alike(name, other_than=for_player):
        raise NameTaken(f"{name} looks too much like a name that is taken: choose another")


async def _load_lookalikes() -> None:
    """Their first use takes a tenth of a second, for which no game should wait."""
    if not lookalikes.prototypes.cache_info().currsize:
        await asyncio.to_thread(lookalikes.shapes_of, GUEST)


def _taken(name: str) -> NameTaken:
    return NameTaken(f"{name} is taken: if it is yours, write HELLO {name} <token>")


class Accounts:
    def __init__(self, store: Store, clock: Clock, settings: Settings) -> None:
        self._store, self._clock = store, clock
        self.devices = Devices(store, clock)
        self._new_players = NewPlayers(settings.names_per_hour)

    async def sign_in(self, name: str | None, token: str | None, origin: str | None) -> Arrival:
        if name is None:
            return await self._new_guest(origin)
        if token is None:
            return await self._new_player(name, origin)
        if is_link(token):
            _, token = await self.devices.add(name, token, origin or "")
        return Arrival(await self.verify(name, token), token.lower())

    async def verify(self, name: str, token: str) -> Identity:
        """The player as they are now. Raises `BadToken` or `Banned`."""
        players, key = self._store.players, name_key(name)
        account = await players.sign_in(key, token, self._clock.date())
        if account is None:
            if await players.find(key):
                raise BadToken(f"that is not the token of {name}")
            raise BadToken(f"nobody has the name {name} here: HELLO without a token takes a name")
        if "banned" in account.marks:
            raise Banned
        return identity_of(account)

    async def set_bot(self, identity: Identity, *, on: bool) -> Identity:
        if on == ("bot" in identity.marks):
            return identity
        await self._store.players.set_bot(identity.key, on=on)
        others = tuple(mark for mark in identity.marks if mark != "bot")
        return replace(identity, marks=others + ("bot",) * on)

    async def name_guest(self, guest: Identity, name: str) -> None:
        if guest.role is not Role.GUEST:
            raise Illegal(f"you are {guest.name} already: only a guest can take a name")
        await check_new_name(self._store, name)
        if not await self._store.names.change(guest.key, name):
            raise _taken(name)

    async def _new_player(self, name: str, origin: str | None) -> Arrival:
        await check_new_name(self._store, name)
        self._new_players.count(origin)
        if arrival := await self._claim(name, Role.NAMED):
            return arrival
        raise _taken(name)

    async def _new_guest(self, origin: str | None) -> Arrival:
        self._new_players.count(origin)
        await _load_lookalikes()
        length = 4
        while not (
            guest := await self._claim(f"{GUEST}-{random_code(length).lower()}", Role.GUEST)
        ):
            length += 1
        return guest

    async def _claim(self, name: str, role: Role) -> Arrival | None:
        identity = Identity(name_key(name), name, role)
        token = await self._store.players.claim(
            identity.key, name, guest=role is Role.GUEST, now=self._clock.date()
        )
        return Arrival(identity, token) if token else None

"""Taking a name to another device, and off one."""

from battleship.protocol import sign_in
from battleship.protocol.errors import BadPhrase, BadToken, Banned, TooFast
from battleship.protocol.names import name_key
from battleship.server.limits import Bucket, Recent
from battleship.server.players import phrases
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.devices import LINK_LASTS, LINK_PREFIX, MOST_DEVICES
from battleship.store.records import Account

PHRASES_AN_HOUR = 10
"""New ones, for one name."""


def is_link(secret: str) -> bool:
    return secret.lower().startswith(LINK_PREFIX)


class Devices:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._players, self._stored, self._clock = store.players, store.devices, clock
        self._hasher, self._guesses = phrases.Hasher(), phrases.Guesses()
        self._new_phrases = Recent(lambda: Bucket(PHRASES_AN_HOUR / 3600, PHRASES_AN_HOUR))

    async def add(self, name: str, secret: str, address: str) -> tuple[Account, str]:
        """The player, and a token for one more device."""
        account = await self._players.find(name_key(name))
        if account is None:
            raise BadToken(f"nobody has the name {name} here")
        if "banned" in account.marks:
            raise Banned
        if is_link(secret):
            token = await self._stored.add_by_link(account.key, secret, self._clock.date())
            refusal = BadToken("that sign-in link has been used or has lapsed: make another")
        elif sign_in.is_token(secret):
            token = await self._stored.add_by_token(account.key, secret, self._clock.date())
            refusal = BadToken(f"that is not the token of {name}")
        else:
            return account, await self._add_by_phrase(account, secret, address)
        if token is None:
            raise refusal
        return account, token

    async def _add_by_phrase(self, account: Account, text: str, address: str) -> str:
        phrase = phrases.read_phrase(text)
        if (hashed := await self._stored.phrase(account.key)) is None:
            raise BadPhrase(
                f"{account.name} has no recovery phrase: use a sign-in link,"
                " from a device that has the name or from a moderator"
            )
        counted = self._guesses.count(address, account.key, phrase)
        if await self._hasher.matches(phrase, hashed) and (
            token := await self._stored.add_by_phrase(account.key, hashed, self._clock.date())
        ):
            for bucket in counted:
                bucket.give(1)
            return token
        raise BadPhrase(f"that is not the recovery phrase of {account.name}")

    async def remove(self, name: str, token: str) -> Account | None:
        """Whose device it was. Even a banned player can sign out."""
        if account := await self._players.sign_in(name_key(name), token, self._clock.date()):
            await self._stored.revoke(account.key, token)
        return account

    async def remove_others(self, key: str, token: str) -> None:
        await self._stored.revoke_others(key, token)

    async def describe(self, key: str, token: str) -> sign_in.Devices:
        access = await self._stored.access(key, token)
        return sign_in.Devices(access.devices, MOST_DEVICES, access.has_phrase, access.shared)

    async def new_link(self, key: str, name: str, token: str) -> sign_in.Link:
        secret = await self._stored.make_link(key, token, self._clock.date())
        return sign_in.Link(name, secret, LINK_LASTS // 1000)

    async def new_phrase(self, key: str, token: str) -> str:
        if not self._new_phrases[key].take():
            raise TooFast(f"a name may have {PHRASES_AN_HOUR} new phrases an hour")
        phrase = phrases.new_phrase()
        if not await self._stored.set_phrase(key, token, await self._hasher.hash(phrase)):
            raise BadToken("this device has been signed out")
        return phrase

"""Recovery phrases: making, reading and hashing them, and limiting guesses."""

import asyncio
import hashlib
import hmac
import re
import secrets
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from battleship.protocol.errors import BadPhrase, TooFast
from battleship.server.limits import Bucket, Recent

WORDS_IN_PHRASE = 5
WRONG_AT_ONCE, SECONDS_A_WRONG_GUESS = 30, 2
"""From one address, at any names."""
WRONG_BY_ADDRESS_AND_NAME, WRONG_BY_NAME_AND_WORD = 5, 10
"""In an hour."""


@cache
def words() -> Sequence[str]:
    """No two are one letter apart. Taking a word out would lose the phrases that have it."""
    return files(__package__).joinpath("phrase_words.txt").read_text(encoding="ascii").split()


def new_phrase() -> str:
    return "-".join(secrets.choice(words()) for _ in range(WORDS_IN_PHRASE))


def read_phrase(text: str) -> str:
    """Its one spelling, whatever the case and the separators. A refusal quotes none of it."""
    typed = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())
    if len(typed) != WORDS_IN_PHRASE:
        raise BadPhrase(f"a recovery phrase has {WORDS_IN_PHRASE} words, not {len(typed)}")
    for number, word in enumerate(typed, 1):
        if word not in words():
            raise BadPhrase(f"word {number} is in no recovery phrase: check its spelling")
    return "-".join(typed)


class Hasher:
    """One hash at a time and off the event loop, so that guesses cannot hold games up."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def hash(self, phrase: str, salt: str | None = None) -> str:
        salt = salt or secrets.token_hex(16)
        async with self._turn:
            digest = await asyncio.to_thread(
                hashlib.scrypt, phrase.encode(), salt=salt.encode(), n=2**13, r=8, p=1, dklen=32
            )
        return f"scrypt${salt}${digest.hex()}"

    async def matches(self, phrase: str, hashed: str) -> bool:
        return hmac.compare_digest(await self.hash(phrase, hashed.split("$")[1]), hashed)


def _an_hour(count: int) -> Recent[Bucket]:
    return Recent(lambda: Bucket(count / 3600, count))


class Guesses:
    """Limits that a stranger cannot use to keep a name's owner out.

    A name's guesses are counted apart for each first word, right or not, so a stranger does not
    know which count to use up, and one address is too slow to use them all. Even then, each address
    has a few tries of its own at the name.
    """

    def __init__(self) -> None:
        self._by_address = Recent(lambda: Bucket(1 / SECONDS_A_WRONG_GUESS, WRONG_AT_ONCE))
        self._by_address_and_name = _an_hour(WRONG_BY_ADDRESS_AND_NAME)
        self._by_name_and_word = _an_hour(WRONG_BY_NAME_AND_WORD)

    def count(self, address: str, key: str, phrase: str) -> list[Bucket]:
        """Before the guess is checked. Returns what to pay back if it is right."""
        if not (by_address := self._by_address[address]).take():
            raise TooFast("too many wrong phrases from your address: try again in a minute")
        by_name = (
            self._by_address_and_name[f"{address} {key}"],
            self._by_name_and_word[f"{key} {phrase.partition('-')[0]}"],
        )
        if not (taken := [bucket for bucket in by_name if bucket.take()]):
            raise TooFast("too many wrong phrases for that name: try again in ten minutes")
        return [by_address, *taken]

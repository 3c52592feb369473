"""How much one connection, or one address, may ask of the server."""

import ipaddress
import time
from collections import Counter

from battleship.core.errors import BattleshipError
from battleship.protocol.errors import TooFast
from battleship.server.settings import Settings

_ADDRESSES_REMEMBERED = 50_000


class Bucket:
    """Tokens that come back at a steady rate."""

    __slots__ = ("_at", "_capacity", "_level", "_rate")

    def __init__(self, per_second: float, capacity: float) -> None:
        self._rate = per_second
        self._level = self._capacity = capacity
        self._at = time.monotonic()

    def take(self, tokens: float = 1) -> bool:
        now = time.monotonic()
        self._level = min(self._level + (now - self._at) * self._rate, self._capacity)
        self._at = now
        if self._level < tokens:
            return False
        self._level -= tokens
        return True

    def adjust(self, tokens: float) -> None:
        """A reward, or a debt that must be waited off."""
        self._level += tokens


class NoRoom(BattleshipError):
    code = "full"


def origin_of(address: str) -> str | None:
    """What per-address limits count: an IPv4 address or an IPv6 /64. Loopback is exempt."""
    if address == "127.0.0.1":  # parsing takes longer than several moves
        return None
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, ipaddress.IPv6Address):
        parsed = parsed.ipv4_mapped or parsed
    if parsed.is_loopback:
        return None
    if parsed.version == 4:
        return str(parsed)
    return str(ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Gate:
    """Counts connections, in all and by origin."""

    def __init__(self, in_all: int, per_origin: int) -> None:
        self.in_all = in_all
        self._per_origin = per_origin
        self._total = 0
        self._open: Counter[str] = Counter()

    def enter(self, origin: str | None) -> None:
        if self._total >= self.in_all:
            raise NoRoom("the server is full: try again later")
        if origin is not None:
            if self._open[origin] >= self._per_origin:
                raise NoRoom(f"your address has {self._per_origin} connections open already")
            self._open[origin] += 1
        self._total += 1

    def leave(self, origin: str | None) -> None:
        self._total -= 1
        if origin is not None:
            self._open[origin] -= 1
            if not self._open[origin]:
                del self._open[origin]


class NewNames:
    def __init__(self, settings: Settings) -> None:
        self._per_hour = settings.names_per_hour
        self._buckets: dict[str, Bucket] = {}

    def spend(self, origin: str | None) -> None:
        if origin is None:
            return
        bucket = self._buckets.pop(origin, None) or Bucket(self._per_hour / 3600, self._per_hour)
        self._buckets[origin] = bucket
        if len(self._buckets) > _ADDRESSES_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if not bucket.take():
            raise TooFast(f"one address may take {self._per_hour} new names an hour")

"""How much one connection, or one address, may ask of the server."""

import ipaddress
import logging
import time
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from battleship.core.errors import BattleshipError
from battleship.protocol.errors import TooFast

logger = logging.getLogger(__name__)

BURST_SECONDS = 5
"""A rate of commands may be saved up for so long."""
KEYS_REMEMBERED = 50_000
_ALWAYS_PENDING = 8  # a full server must still be able to say so, and to answer /healthz

Drop = Callable[[], object]
_Value = TypeVar("_Value")


class Bucket:
    """Tokens that come back at a steady rate."""

    __slots__ = ("_at", "_capacity", "_level", "_rate")

    def __init__(self, per_second: float, capacity: float) -> None:
        self._rate = per_second
        self._level = self._capacity = capacity
        self._at = time.monotonic()

    def take(self, tokens: float = 1) -> bool:
        self._refill()
        if self._level < tokens:
            return False
        self._level -= tokens
        return True

    def spend(self, tokens: float) -> None:
        """Take them even if that makes a debt."""
        self._refill()
        self._level -= tokens

    def give(self, tokens: float) -> None:
        self._level += tokens

    def debt(self) -> float:
        """The seconds until nothing is owed."""
        if self._level < 0:
            self._refill()
        return -self._level / self._rate if self._level < 0 else 0

    def _refill(self) -> None:
        now = time.monotonic()
        level = self._level + (now - self._at) * self._rate
        self._level, self._at = level if level < self._capacity else self._capacity, now


class Recent(Generic[_Value]):
    """A value for each key, made on first use. Only the most recently used are remembered."""

    def __init__(self, make: Callable[[], _Value]) -> None:
        self._get = lru_cache(KEYS_REMEMBERED)(lambda key: make())

    def __getitem__(self, key: str) -> _Value:
        return self._get(key)


class RefusalLog:
    """Tells the operator which setting turns whom away: once a minute, and for only so many."""

    def __init__(self, setting: str) -> None:
        self._setting = setting
        self._for_origin = Recent(lambda: Bucket(1 / 60, 1))
        self._in_all = Bucket(1 / 6, 10)

    def note(self, origin: str | None, limit: int) -> None:
        who = origin or "this machine"
        if self._for_origin[who].take() and self._in_all.take():
            logger.warning("%s was turned away: %s is %d", who, self._setting, limit)


class NewPlayers:
    """How many players one origin may make."""

    def __init__(self, per_hour: int) -> None:
        self._per_hour = per_hour
        self._left = Recent(lambda: Bucket(per_hour / 3600, per_hour))
        self._refusals = RefusalLog("names_per_hour")

    def count(self, origin: str | None) -> None:
        """Count one, or raise `TooFast`."""
        if origin is not None and not self._left[origin].take():
            self._refusals.note(origin, self._per_hour)
            raise TooFast(f"one address may take {self._per_hour} new names an hour")


class NoRoom(BattleshipError):
    code = "full"


@lru_cache(maxsize=1024)  # parsing takes longer than several moves
def origin_of(address: str) -> str | None:
    """What per-address limits count: an IPv4 address or an IPv6 /64. Loopback is exempt."""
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
    """Counts sockets from the moment they are accepted, in all and by origin.

    A socket is *pending* while it is in a TLS handshake or fetching pages. Pending sockets get what
    room the sessions leave, and the oldest gives way, so that they can never shut a player out.
    """

    def __init__(self, in_all: int, per_origin: int) -> None:
        self.in_all = in_all
        self._per_origin = per_origin
        self._sessions = 0
        self._sessions_from: Counter[str | None] = Counter()
        self._pending: dict[Drop, str | None] = {}
        self._pending_from: dict[str | None, dict[Drop, None]] = {}
        self._server_full = RefusalLog("max_connections")
        self._origin_full = RefusalLog("max_per_address")

    def add_pending(self, origin: str | None, drop: Drop, sockets_each: int = 1) -> None:
        """`sockets_each` is how many one visitor may rightly open at once."""
        self._pending[drop] = origin
        same_origin = self._pending_from.setdefault(origin, {})
        same_origin[drop] = None
        room = (self._per_origin - self._sessions_from[origin]) * sockets_each
        if origin is not None and len(same_origin) > max(room, _ALWAYS_PENDING):
            self._origin_full.note(origin, self._per_origin)
            self._drop(next(iter(same_origin)))
        self._make_room()

    def remove_pending(self, drop: Drop) -> None:
        if drop in self._pending:
            origin = self._pending.pop(drop)
            del self._pending_from[origin][drop]
            if not self._pending_from[origin]:
                del self._pending_from[origin]

    def enter(self, origin: str | None) -> None:
        """Count a session, or raise `NoRoom`."""
        if self._sessions >= self.in_all:
            self._server_full.note(origin, self.in_all)
            raise NoRoom("the server is full: try again later")
        if origin is not None and self._sessions_from[origin] >= self._per_origin:
            self._origin_full.note(origin, self._per_origin)
            raise NoRoom(f"your address has {self._per_origin} connections open already")
        self._sessions_from[origin] += 1
        self._sessions += 1
        self._make_room()

    def leave(self, origin: str | None) -> None:
        self._sessions -= 1
        self._sessions_from[origin] -= 1
        if not self._sessions_from[origin]:
            del self._sessions_from[origin]

    def _make_room(self) -> None:
        while len(self._pending) > max(self.in_all - self._sessions, _ALWAYS_PENDING):
            drop, origin = next(iter(self._pending.items()))
            self._server_full.note(origin, self.in_all)
            self._drop(drop)

    def _drop(self, drop: Drop) -> None:
        self.remove_pending(drop)
        drop()

"""Web Push subscriptions, and the nudges that are to be sent to them.

A subscription is part of its device's row, so whatever revokes a token ends it too. A nudge's row
stays after it has been sent, so that the same occasion is not told twice, and whoever finds it
due when its occasion is over deletes it.
"""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from battleship.core.log import Kind
from battleship.core.rules import restore_rules
from battleship.store import seats
from battleship.store.devices import digest_of
from battleship.store.records import SeatRow, Sql, Transaction


class Step(IntEnum):
    """What happens when a nudge is next due. Each sending follows a question to the screens."""

    ASK = 0
    TELL = 1
    ASK_AGAIN = 2
    WARN = 3
    DONE = 4


class Subscription(NamedTuple):
    endpoint: str
    p256dh: str
    auth: str
    site: str


class Nudge(NamedTuple):
    player: str
    device: str
    game: str
    occasion: str
    step: int
    due: int
    tries: int


class Found(NamedTuple):
    seat: SeatRow
    subscription: Subscription
    held_until: int
    """The push service has asked for nothing to be sent before then."""


_THIS = "player = $1 AND device = $2 AND game = $3 AND occasion = $4 AND step = $5 AND due = $6"


def occasion_of(row: SeatRow) -> str | None:
    """The same for as long as a game waits for one thing from the player, if that is nudged."""
    if row.bound or row.state not in ("invited", "begun", "placing", "turn"):
        return None
    called = row.state == "invited" or (row.state == "begun" and row.how == Kind.TOURNAMENT)
    return f"{row.state} {row.since}" if called or restore_rules(row.rules).slow else None


async def write(sql: Sql, rows: Iterable[SeatRow], step: Step = Step.ASK) -> None:
    """Call it in the transaction that writes the rows."""
    for row in sorted(rows):
        if occasion := occasion_of(row):
            await sql(
                "INSERT INTO nudges (player, device, game, occasion, step, due, tries)"
                " SELECT player, token, $2, $3, $4, 0, 0 FROM devices"
                " WHERE player = $1 AND push IS NOT NULL ON CONFLICT (player, game, device)"
                " DO UPDATE SET occasion = $3, step = $4, due = 0, tries = 0"
                " WHERE nudges.occasion <> $3",
                *(row.player, row.game, occasion, int(step)),
            )


class Nudges:
    def __init__(self, sql: Sql, transaction: Transaction) -> None:
        self._sql, self._transaction = sql, transaction

    async def secret(self) -> str | None:
        rows = await self._sql("SELECT secret FROM push_key")
        return rows[0][0] if rows else None

    async def offer_secret(self, secret: str) -> None:
        """The first that is offered stays."""
        await self._sql("INSERT INTO push_key VALUES (1, $1) ON CONFLICT DO NOTHING", secret)

    async def is_subscribed(self, key: str, token: str) -> bool:
        select = "SELECT 1 FROM devices WHERE player = $1 AND token = $2 AND push IS NOT NULL"
        return bool(await self._sql(select, key, digest_of(token)))

    async def subscribe(self, key: str, token: str, subscription: Subscription) -> None:
        """Games that wait already are not told, but their clocks will be."""
        values = key, digest_of(token), " ".join(subscription)
        async with self._transaction() as sql:
            # A browser that has signed in again has a new token, and the same subscription.
            await sql(
                "UPDATE devices SET push = CASE WHEN token = $2 THEN $3 END"
                " WHERE player = $1 AND (token = $2 OR push = $3)",
                *values,
            )
            rows = await sql(f"SELECT {seats.COLUMNS} FROM seats WHERE player = $1", key)
            await write(sql, map(SeatRow._make, rows), Step.ASK_AGAIN)

    async def unsubscribe(self, key: str, token: str) -> None:
        update = "UPDATE devices SET push = NULL WHERE player = $1 AND token = $2"
        await self._sql(update, key, digest_of(token))

    async def expire(self, key: str, subscription: Subscription) -> None:
        update = "UPDATE devices SET push = NULL WHERE player = $1 AND push = $2"
        await self._sql(update, key, " ".join(subscription))

    async def hold(self, nudge: Nudge, until: int) -> None:
        update = "UPDATE devices SET push_held = $3 WHERE player = $1 AND token = $2"
        await self._sql(update, nudge.player, nudge.device, until)

    async def seen(self, key: str, game: str) -> None:
        """Skip what is about to be sent, to all of the player's devices."""
        about_to = f"WHERE player = $1 AND game = $2 AND step IN ({Step.TELL}, {Step.WARN})"
        if await self._sql(f"SELECT 1 FROM nudges {about_to}", key, game):
            await self._sql(f"UPDATE nudges SET step = step + 1, due = 0 {about_to}", key, game)

    async def due(self, now: int, limit: int) -> list[Nudge]:
        select = f"SELECT {', '.join(Nudge._fields)} FROM nudges WHERE due <= $1 ORDER BY due"
        return [Nudge(*row) for row in await self._sql(f"{select} LIMIT $2", now, limit)]

    async def find(self, nudge: Nudge) -> Found | None:
        """None if its occasion is over, or its subscription."""
        columns = ", ".join(f"seats.{field}" for field in SeatRow._fields)
        for push, held, *fields in await self._sql(
            f"SELECT push, push_held, {columns} FROM devices JOIN seats USING (player)"
            " WHERE player = $1 AND token = $2 AND game = $3 AND push IS NOT NULL",
            *nudge[:3],
        ):
            if occasion_of(seat := SeatRow(*fields)) == nudge.occasion:
                return Found(seat, Subscription(*push.split()), held)
        return None

    async def move(self, nudge: Nudge, step: int, due: int, tries: int = 0) -> Nudge | None:
        """None if a move, a screen or another server has changed it first."""
        update = f"UPDATE nudges SET step = $7, due = $8, tries = $9 WHERE {_THIS} RETURNING 1"
        moved = await self._sql(update, *nudge[:6], step, due, tries)
        return nudge._replace(step=step, due=due, tries=tries) if moved else None

    async def delete(self, nudge: Nudge) -> None:
        await self._sql(f"DELETE FROM nudges WHERE {_THIS}", *nudge[:6])

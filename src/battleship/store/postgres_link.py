"""Connections to PostgreSQL: making them, losing them, and preparing the database."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, cast
from urllib.parse import urlsplit

import asyncpg

from battleship.store import schema
from battleship.store.records import Sql, Unavailable, Unusable

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
PATIENCE = 4.0
"""Seconds of silence after which the database counts as out of reach."""

_MIGRATION_LOCK = 0x42534850_01
LONG_JOB = 3600.0
_FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


def describe(url: str) -> str:
    """The URL without its user, password or options."""
    try:
        parts = urlsplit(url)
        # An unescaped /, ? or # in a password would pass its start off as the host and port.
        unnamed = parts.query.partition("=")[0] if parts.path else parts.query
        if "@" in parts.path + parts.fragment + unnamed:
            raise ValueError
        if "," not in parts.netloc:
            _ = parts.port
    except ValueError:
        raise Unusable(
            "the PostgreSQL URL cannot be read: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
            " with any of / ? # @ in the password percent-encoded"
        ) from None
    return f"postgresql://{parts.netloc.rpartition('@')[2]}{parts.path}"


def as_sql(connection: Connection) -> Sql:
    return cast("Sql", connection.fetch)


class Line:
    """One connection, used by one task at a time, and made again after any failure."""

    def __init__(self, url: str, listen: tuple[str, Callable[[str], None]] | None = None) -> None:
        self._url = url
        self._listen = listen
        self._connection: Connection | None = None
        self._turn = asyncio.Lock()
        # A server that dies in mid-transaction must not keep others waiting on its rows.
        self._settings = {
            "application_name": "battleship",
            "idle_in_transaction_session_timeout": str(int(PATIENCE * 1000)),
        }

    @asynccontextmanager
    async def use(self) -> AsyncIterator[Connection]:
        async with self._turn:
            try:
                yield self._connection or await self._connect()
            except _FAILURES as error:
                self._drop()
                raise Unavailable from error

    async def _connect(self) -> Connection:
        try:
            self._connection = connection = await asyncpg.connect(
                self._url,
                timeout=PATIENCE,
                command_timeout=PATIENCE,
                server_settings=self._settings,
            )
        except ValueError:  # its text may quote the URL
            raise OSError("the URL's host, port or options cannot be read") from None
        if self._listen:
            channel, hinted = self._listen
            await connection.add_listener(channel, lambda _c, _pid, _ch, text: hinted(str(text)))
        return connection

    def _drop(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.terminate()

    async def close(self) -> None:
        if self._connection:
            with suppress(*_FAILURES):
                await self._connection.close(timeout=1)
        self._drop()


async def prepare(line: Line, label: str) -> int:
    """Create or migrate the tables, once however many servers start together. Returns the time."""
    try:
        async with line.use() as connection, connection.transaction():
            await connection.execute(
                f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})", timeout=LONG_JOB
            )
            if not await connection.fetchval("SELECT to_regclass('battleship') IS NOT NULL"):
                await connection.execute("CREATE TABLE battleship AS SELECT 0 AS version")
            version = await connection.fetchval("SELECT version FROM battleship")
            schema.refuse_newer(version, label)
            for migration in schema.POSTGRES[version:]:
                await connection.execute(migration, timeout=LONG_JOB)
                await connection.execute("UPDATE battleship SET version = version + 1")
            return int(await connection.fetchval(f"SELECT {NOW}"))
    except Unavailable as error:
        cause = error.__cause__
        if isinstance(cause, asyncpg.DuplicateTableError):
            raise Unusable(f"{label} holds some other program's tables: {cause}") from None
        reason = " ".join(str(cause).split()) or "it does not answer"
        raise Unusable(f"cannot use {label}: {reason}") from None

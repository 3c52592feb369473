"""Connections to PostgreSQL: making them, losing them, and preparing the database."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, cast

import asyncpg

from battleship.store import schema
from battleship.store.postgres.url import Url
from battleship.store.records import Damaged, Sql, Unavailable, Unusable, cause_of

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
CHANNEL = "battleship"
PATIENCE = 4.0
"""Seconds of silence after which the database counts as out of reach."""
LONG_JOB = 3600.0
DEAD_AFTER = 10_000
"""Milliseconds without a heartbeat after which a server counts as gone."""

_MIGRATION_LOCK = 0x42534850_01
_FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
_DAMAGE = (
    asyncpg.DataCorruptedError,
    asyncpg.IndexCorruptedError,
    asyncpg.IntegrityConstraintViolationError,  # rows that contradict each other
    asyncpg.CharacterNotInRepertoireError,
    UnicodeDecodeError,
)
_ENCODINGS = ("UTF8", "SQL_ASCII")  # the second stores any bytes as they come


def as_sql(connection: Connection) -> Sql:
    return cast("Sql", connection.fetch)


def _without_the_url(error: Exception) -> Exception:
    """The text of a `ValueError` may quote the URL, unless it is about a certificate."""
    if isinstance(error, OSError) or not isinstance(error, ValueError):
        return error
    if str(error).startswith("root certificate file"):
        return OSError(f"{error}: name one with sslrootcert=FILE in the URL")
    return OSError("the URL's host, port or options cannot be read")


class LastingConnection:
    """One connection, used by one task at a time, and made again after any failure."""

    def __init__(self, url: Url, on_notify: Callable[[str], None] | None = None) -> None:
        self._url = url
        self._on_notify = on_notify
        self._connection: Connection | None = None
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def use(self) -> AsyncIterator[Connection]:
        """Raises `Unavailable` or `Damaged`."""
        async with self._turn:
            try:
                yield self._connection or await self._connect()
            except _DAMAGE as error:
                raise Damaged from error
            except _FAILURES as error:
                self._drop()
                raise Unavailable from error

    async def _connect(self) -> Connection:
        self._connection = connection = await self._reach_any_host()
        # A server that dies in mid-transaction must not keep others waiting on its rows.
        # This is set here because PgBouncer refuses it as a start-up parameter.
        await connection.execute(f"SET idle_in_transaction_session_timeout = {PATIENCE * 1000:.0f}")
        if on_notify := self._on_notify:
            await connection.add_listener(CHANNEL, lambda _c, _pid, _ch, text: on_notify(str(text)))
        return connection

    async def _reach_any_host(self) -> Connection:
        hosts, failures = self._url.each_host, []
        for url in list(hosts):
            try:
                connection: Connection = await asyncpg.connect(
                    url,
                    timeout=self._url.connect_timeout or PATIENCE,
                    command_timeout=PATIENCE,
                    server_settings={"application_name": "battleship"},
                )
            except (*_FAILURES, ValueError) as error:
                failures.append(_without_the_url(error))
            else:
                hosts.sort(key=url.__ne__)
                return connection
        # A host that says what is wrong is more use than one that is down.
        raise min(failures, key=lambda error: not isinstance(error, asyncpg.PostgresError))

    def _drop(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.terminate()

    async def close(self) -> None:
        if self._connection:
            with suppress(*_FAILURES):
                await self._connection.close(timeout=1)
        self._drop()


async def prepare(
    lasting: LastingConnection, label: str, *, serving: bool, may_be_new: bool
) -> int:
    """Create or migrate the tables, once however many servers start together. Returns the time."""
    try:
        async with lasting.use() as connection, connection.transaction():
            if (encoding := await connection.fetchval("SHOW server_encoding")) not in _ENCODINGS:
                raise Unusable(
                    f"{label} has the encoding {encoding}, which cannot hold every name: make one "
                    "with createdb --encoding=UTF8 --template=template0, and move any data with "
                    "pg_dump"
                )
            await connection.execute(
                f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})", timeout=LONG_JOB
            )
            if not await connection.fetchval("SELECT to_regclass('battleship') IS NOT NULL"):
                if not may_be_new:
                    raise Unusable(f"there is no battleship database at {label}")
                await connection.execute("CREATE TABLE battleship AS SELECT 0 AS version")
            version = await connection.fetchval("SELECT version FROM battleship")
            schema.refuse_newer(version, label)
            if version and not serving:
                schema.refuse_older(version, label)
            if 0 < version < schema.VERSION and await has_a_server(connection):
                raise Unusable(
                    f"{label} is in use by a server of an older release: stop every such server, "
                    f"or wait {DEAD_AFTER // 1000} s if one was killed, before starting this one"
                )
            if version < schema.VERSION:
                await _migrate(connection, version)
            return int(await connection.fetchval(f"SELECT {NOW}"))
    except (Unavailable, Damaged) as error:
        if isinstance(cause := error.__cause__, asyncpg.DuplicateTableError):
            raise Unusable(f"{label} holds some other program's tables: {cause}") from None
        raise Unusable(f"cannot use {label}: {cause_of(error)}") from None


async def has_a_server(connection: Connection) -> bool:
    return bool(await connection.fetch(f"SELECT FROM servers WHERE beat > {NOW} - {DEAD_AFTER}"))


async def _migrate(connection: Connection, version: int) -> None:
    # A step may work for a while between two statements.
    await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '1min'")
    await schema.migrate(
        schema.POSTGRES[version:],
        partial(connection.execute, timeout=LONG_JOB),
        cast("Sql", partial(connection.fetch, timeout=LONG_JOB)),
    )
    await connection.execute("UPDATE battleship SET version = $1", schema.VERSION)

"""Putting one server together, starting it and stopping it."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Self

from battleship._tasks import Paced, Tasks
from battleship.protocol.messages import Bye
from battleship.server.commands import HANDLERS
from battleship.server.context import Context
from battleship.server.events import Relay
from battleship.server.games.thinking import Thinkers
from battleship.server.limits import Gate
from battleship.server.lobby import Lobby
from battleship.server.ports.listener import Listener, tls_context
from battleship.server.ports.outbox import Outbox
from battleship.server.ports.page_address import PageAddress
from battleship.server.ports.tcp import TcpConnection
from battleship.server.scheduler import Scheduler
from battleship.server.sessions.connection import Connections
from battleship.server.sessions.raw import RawSession
from battleship.server.sessions.text import TextSession
from battleship.server.settings import BadSetting, Settings
from battleship.server.stats import Stats
from battleship.store.clock import Clock
from battleship.store.events import Committed, HealthChanged
from battleship.store.opening import cluster_of, open_store
from battleship.store.records import Unavailable

_GOODBYE_SECONDS = 3.0
_CHORE_SECONDS_A_TICK = 0.004


class Server:
    """Serves for the length of an `async with`."""

    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.ports: dict[str, int] = {}
        """By name: raw, text and web, unless switched off."""
        self.stats = Stats()
        self.gate = Gate(settings.max_connections, settings.max_per_address)
        self.connections = Connections(self.gate, self.stats)
        self._clock = clock or Clock()
        self._tasks = Tasks(Unavailable)
        self._listeners: dict[str, Listener] = {}
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            tls = tls_context(self.settings.tls_cert, self.settings.tls_key)
            self._take_ports(stack)  # first: a second server started by mistake should hear of it
            await self._start_games(stack)
            protocols = await self._make_protocols(stack)
            stack.push_async_callback(self._say_goodbye)
            for name, listener in self._listeners.items():
                await listener.start(protocols[name], self.gate, None if name == "raw" else tls)
            self._exit = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit.aclose()

    def _take_ports(self, stack: AsyncExitStack) -> None:
        settings = self.settings
        raw_port = None if settings.password else settings.raw_port  # a raw bot cannot give one
        wanted = {"raw": raw_port, "text": settings.text_port, "web": settings.web_port}
        for name, port in wanted.items():
            if port is not None:
                self._listeners[name] = listener = Listener(settings.host, port, name)
                stack.push_async_callback(listener.close)
                self.ports[name] = listener.port
        if not self.ports:
            raise BadSetting("every port is switched off")

    async def _start_games(self, stack: AsyncExitStack) -> None:
        settings, clock = self.settings, self._clock
        self.thinkers = Thinkers(settings.thinkers)
        stack.callback(self.thinkers.close)
        self.store = store = await open_store(
            settings.database, serving=True, durability=settings.durability, clock=clock
        )
        stack.push_async_callback(store.close)
        self.cluster = cluster = cluster_of(store, clock)
        events, chores = store.events, Paced(_CHORE_SECONDS_A_TICK)
        relay, self._outbox = Relay(events, cluster), Outbox(chores)
        context = Context(
            settings, store, cluster, clock, events, relay, self._tasks, self.stats, chores
        )
        events.subscribe(Committed, self._committed)
        events.subscribe(
            HealthChanged, lambda event: self.connections.set_paused(not event.healthy)
        )
        self.lobby = lobby = Lobby(context, self.thinkers, self.ports.get("web"))
        stack.callback(lobby.nudger.close)
        stack.push_async_callback(cluster.leave)
        await cluster.join()
        stack.push_async_callback(self._tasks.cancel)
        self._scheduler = scheduler = Scheduler(store)
        await scheduler.add(lobby.tables.take_what_is_due)
        await scheduler.add(lobby.sanctions.apply_acts)
        await scheduler.add(lobby.directors.take_what_is_due)
        await scheduler.add(lobby.nudger.take_what_is_due)
        self._tasks.start(scheduler.run())

    async def _make_protocols(
        self, stack: AsyncExitStack
    ) -> dict[str, Callable[[], asyncio.Protocol]]:
        raw, text = partial(RawSession, self.lobby), partial(TextSession, self.lobby, HANDLERS)
        shared = self.connections, self._outbox, self.settings
        protocols: dict[str, Callable[[], asyncio.Protocol]] = {
            "raw": partial(TcpConnection, *shared, "raw", raw),
            "text": partial(TcpConnection, *shared, "text", text),
        }
        if listener := self._listeners.get("web"):
            # These libraries are slow to load, and a private server has no web port.
            from battleship.server.ports.http import REQUESTS_AT_ONCE, WebPort
            from battleship.server.ports.metrics import Metrics
            from battleship.server.ports.websocket import WebSocketConnection

            web = WebPort(
                self.settings,
                self.gate,
                self.store,
                Metrics(self.stats, self.lobby.tables, self.store),
                partial(WebSocketConnection, *shared, text),
                self.ports,
            )
            protocols["web"] = web.new_protocol
            stack.push_async_callback(web.stop)
            address = PageAddress(self.store, self.settings, listener.port)
            await self._scheduler.add(address.save, every=10)
            listener.origin_of, listener.sockets_each = web.origin_of, REQUESTS_AT_ONCE
        return protocols

    def _committed(self, event: Committed) -> None:
        self.stats.count_commit(event.seconds)
        self._outbox.flush()

    async def _say_goodbye(self) -> None:
        for listener in self._listeners.values():
            await listener.close()
        bye = Bye("shutdown", "the server is stopping; games go on when it is back")
        for session in [connection.session for connection in self.connections]:
            table = session.table if isinstance(session, TextSession) else None
            if table and table.terms.queue and not table.begun:
                session.end(bye)  # told that its place was CANCELLED, it would not queue again
        self.lobby.tables.stop()
        await _until(lambda: not any(table.busy for table in self.lobby.tables), _GOODBYE_SECONDS)
        leaving = list(self.connections)
        for connection in leaving:  # all at once, or some would first hear that others are away
            connection.session.notice(bye)
            connection.hang_up()
        for connection in leaving:
            connection.session.lost(cleanly=False)
        await _until(lambda: not self.connections, _GOODBYE_SECONDS / 10)
        for connection in self.connections:
            connection.abort()
        await asyncio.sleep(0)


async def _until(condition: Callable[[], bool], at_most: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(at_most):
            while not condition():  # noqa: ASYNC110 - asked of many objects, once in a server's life
                await asyncio.sleep(0.005)

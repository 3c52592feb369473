"""Starting and stopping one server: its store, its games and its three ports."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Self

from battleship.protocol.messages import Bye
from battleship.server.listener import Listener, tls_context
from battleship.server.raw_session import RawSession
from battleship.server.services import Services
from battleship.server.settings import BadSetting, Settings
from battleship.server.tcp import TcpLink
from battleship.server.text_session import TextSession
from battleship.store.clock import Clock
from battleship.store.opening import cluster_of, open_store

logger = logging.getLogger(__name__)

_FAREWELL_SECONDS = 3.0


class Server:
    """Serves for the length of an `async with`."""

    services: Services

    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.ports: dict[str, int] = {}
        """By name: raw, text and web, unless switched off."""
        self._clock = clock or Clock()
        self._listeners: dict[str, Listener] = {}
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            await self._start(stack)
            self._exit = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit.aclose()

    async def _start(self, stack: AsyncExitStack) -> None:
        settings = self.settings
        tls = tls_context(settings.tls_cert, settings.tls_key)
        wanted = {"raw": settings.raw_port, "text": settings.text_port, "web": settings.web_port}
        # Ports come first: a second server started by mistake should hear about those.
        for name, port in wanted.items():
            if port is not None:
                self._listeners[name] = listener = Listener(settings.host, port, name)
                stack.push_async_callback(listener.close)
                self.ports[name] = listener.port
        if not self.ports:
            raise BadSetting("every port is switched off")
        store = await open_store(
            settings.database, serving=True, durability=settings.durability, clock=self._clock
        )
        cluster = cluster_of(store, self._clock)
        self.services = services = Services(settings, store, cluster, self._clock)
        stack.callback(services.tables.computers.close)
        stack.push_async_callback(store.close)
        stack.push_async_callback(cluster.leave)
        await cluster.join()
        stack.push_async_callback(services.tasks.cancel)
        await services.tables.sweep()
        services.tasks.start(services.tables.keep_sweeping())
        protocols: dict[str, Callable[[], asyncio.Protocol]] = {
            "raw": partial(TcpLink, services, "raw", RawSession),
            "text": partial(TcpLink, services, "text", TextSession),
        }
        if "web" in self.ports:
            from battleship.server.web import REQUESTS_AT_ONCE, WebPort  # aiohttp is slow to load

            web = WebPort(services, self.ports.get("text"))
            protocols["web"] = await web.start()
            stack.push_async_callback(web.stop)
            self._listeners["web"].origin_of = web.origin_of
            self._listeners["web"].sockets_each = REQUESTS_AT_ONCE
        stack.push_async_callback(self._say_goodbye)
        for name, listener in self._listeners.items():
            await listener.start(protocols[name], services.gate, None if name == "raw" else tls)

    async def _say_goodbye(self) -> None:
        services = self.services
        for listener in self._listeners.values():
            await listener.close()
        services.tables.stop()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await _until(lambda: not any(table.busy for table in services.tables))
        bye = Bye("shutdown", "the server is stopping; games go on when it is back")
        leaving = list(services.links)
        for link in leaving:  # all at once, or some would first hear that others are away
            link.session.notice(bye)
            link.hang_up()
        for link in leaving:
            link.session.lost(cleanly=False)
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS / 10):
                await _until(lambda: not services.links)
        for link in list(services.links):
            link.abort()
        await asyncio.sleep(0)


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():  # noqa: ASYNC110 - it is asked of many objects, once in a server's life
        await asyncio.sleep(0.005)

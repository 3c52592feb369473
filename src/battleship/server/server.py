"""Starting and stopping one server: its store, its games and its three ports."""

import asyncio
import errno
import logging
import socket
import ssl
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Self

from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.protocol.messages import Bye
from battleship.server.raw_session import RawSession
from battleship.server.services import Services
from battleship.server.settings import BadSetting, Settings
from battleship.server.tcp import TcpLink, tune
from battleship.server.text_session import TextSession
from battleship.store import open_store
from battleship.store.clock import Clock

logger = logging.getLogger(__name__)

_BACKLOG = 16_384
_HANDSHAKE_SECONDS = 10.0
_FAREWELL_SECONDS = 3.0


class CannotListen(BattleshipError):
    pass


class Server:
    """Serves for the length of an `async with`."""

    services: Services

    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.ports: dict[str, int] = {}
        """By name: raw, text and web, unless switched off."""
        self._clock = clock
        self._listeners: list[asyncio.Server] = []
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
        tls = _tls_context(settings)
        wanted = {"raw": settings.raw_port, "text": settings.text_port, "web": settings.web_port}
        # Ports come first: a second server started by mistake should hear about those.
        sockets = {
            name: stack.enter_context(_bind(settings.host, port, name))
            for name, port in wanted.items()
            if port is not None
        }
        if not sockets:
            raise BadSetting("every port is switched off")
        self.ports = {name: listener.getsockname()[1] for name, listener in sockets.items()}
        store = await open_store(
            settings.database, serving=True, durability=settings.durability, clock=self._clock
        )
        self.services = services = Services(settings, store)
        stack.callback(services.tables.computers.close)
        stack.push_async_callback(store.close)
        stack.push_async_callback(services.chores.cancel)
        await services.tables.sweep()
        services.chores.start(services.tables.keep_sweeping())
        protocols: dict[str, Callable[[], asyncio.Protocol]] = {
            "raw": partial(TcpLink, services, "raw", RawSession),
            "text": partial(TcpLink, services, "text", TextSession),
        }
        if "web" in sockets:
            from battleship.server.web import WebPort  # aiohttp is slow to load

            web = WebPort(services, self.ports.get("text"))
            protocols["web"] = await web.start()
            stack.push_async_callback(web.stop)
        stack.push_async_callback(self._say_goodbye)
        for name, listener in sockets.items():
            await self._listen(listener, protocols[name], None if name == "raw" else tls)

    async def _listen(
        self,
        listener: socket.socket,
        protocol: Callable[[], asyncio.Protocol],
        tls: ssl.SSLContext | None,
    ) -> None:
        server = await asyncio.get_running_loop().create_server(
            protocol,
            sock=listener,
            ssl=tls,
            ssl_handshake_timeout=_HANDSHAKE_SECONDS if tls else None,
        )
        # Given to asyncio, the backlog would also be how many accepts it tries in one go.
        listener.listen(_BACKLOG)
        self._listeners.append(server)

    async def _say_goodbye(self) -> None:
        services = self.services
        for listener in self._listeners:
            listener.close()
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


def _bind(host: str, port: int, name: str) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda info: info[0] != socket.AF_INET)
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address, family=family, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            cause = f"it is in use; choose another with --{name}-port"
        elif code == errno.EACCES:
            cause = f"this user may not; choose another with --{name}-port"
        else:
            cause = "that is not an address of this machine"
        raise CannotListen(f"cannot listen on {printable(host)} port {port}: {cause}") from None
    tune(listener)
    return listener


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    cert, key = settings.tls_cert, settings.tls_key
    if cert is None:
        if key:
            raise BadSetting("--tls-key needs --tls-cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    files = printable(f"{cert} and {key}" if key else str(cert))
    try:
        context.load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        raise BadSetting(
            f"{files} must hold a PEM certificate and its own private key, with no passphrase"
        ) from None
    except OSError as error:
        raise BadSetting(f"cannot read {files}: {error.strerror}") from None
    return context

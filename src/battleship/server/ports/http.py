"""The web port: the browser client's files, `/ws`, `/healthz` and `/metrics`."""

import asyncio
import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

import battleship
from battleship.server.address import is_this_machine, public_url
from battleship.server.limits import Gate, origin_of
from battleship.server.ports.metrics import Metrics
from battleship.server.ports.proxies import Networks, client_address, is_trusted
from battleship.server.ports.tcp import peer_address
from battleship.server.ports.websocket import WebSocketConnection, accept_handshake
from battleship.server.settings import Settings
from battleship.store.base import Store

_FOLDER = Path(battleship.__file__).with_name("web")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Server": "battleship",
}
REQUESTS_AT_ONCE = 6  # for each page that a browser loads
_IDLE_SECONDS = 15.0

# aiohttp would log a traceback for every port scanner.
_http_logger = logging.getLogger(f"{__name__}.http")
_http_logger.addFilter(lambda record: _http_logger.isEnabledFor(logging.DEBUG))


class WebPort:
    def __init__(
        self,
        settings: Settings,
        gate: Gate,
        store: Store,
        metrics: Metrics,
        new_websocket: Callable[[], WebSocketConnection],
        ports: Mapping[str, int],
    ) -> None:
        self._gate, self._store, self._metrics = gate, store, metrics
        self._new_websocket = new_websocket
        self._proxies = cast("Networks", settings.trusted_proxy)
        self._settings, self._ports = settings, ports
        self._files = {f.relative_to(_FOLDER).as_posix(): f for f in _FOLDER.rglob("*.*")}
        app = web.Application()
        app.router.add_get("/ws", self._websocket)
        app.router.add_get("/healthz", self._health)
        app.router.add_get("/metrics", self._measure)
        app.router.add_get("/js/terminal.js", self._terminal_module)
        app.router.add_get("/{path:.*}", self._file)
        app.on_response_prepare.append(_add_headers)
        self._runner = web.AppRunner(app, access_log=None, logger=_http_logger, shutdown_timeout=1)

    def origin_of(self, peer: str) -> str | None:
        return None if is_trusted(peer, self._proxies) else origin_of(peer)

    async def start(self) -> Callable[[], asyncio.Protocol]:
        await self._runner.setup()
        server = self._runner.server
        assert server is not None
        return lambda: _PendingSocket(server(), self._gate, self.origin_of)

    async def stop(self) -> None:
        await self._runner.cleanup()

    async def _file(self, request: web.Request) -> web.StreamResponse:
        if file := self._files.get(request.match_info["path"] or "index.html"):
            return web.FileResponse(file)
        return web.Response(status=404, text="There is no such page.\n")

    async def _terminal_module(self, request: web.Request) -> web.Response:
        """So that the page can tell a friend where to connect, by terminal or by link."""
        settings = self._settings
        terminal = {"port": self._ports.get("text"), "tls": settings.tls_cert is not None}
        # Whoever came by another address has one that works, and need not learn a private one.
        local = _names_this_machine(request.host)
        url = public_url(settings, self._ports["web"]) if local else settings.public_url
        module = (
            f"export default {json.dumps(terminal)};\nexport const publicUrl = {json.dumps(url)};\n"
        )
        return web.Response(text=module, content_type="text/javascript")

    async def _health(self, request: web.Request) -> web.Response:
        if self._store.healthy:
            return web.Response(text="ok\n")
        return web.Response(status=503, text="paused: the database cannot be written\n")

    async def _measure(self, request: web.Request) -> web.Response:
        return web.Response(
            body=self._metrics.render(), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def _websocket(self, request: web.Request) -> web.StreamResponse:
        transport = request.transport
        if transport is None:
            return web.Response(status=400)
        peer = peer_address(transport)
        if not self._is_own_page(request, peer):
            self._metrics.stats.refusals["origin"] += 1
            return web.Response(status=403, text="Only this server's own pages may connect.\n")
        if not (answer := accept_handshake(request.headers)):
            return web.Response(status=400, text="This address is for WebSocket connections.\n")
        address = client_address(peer, request.headers.getall("X-Forwarded-For", []), self._proxies)
        # To aiohttp the client has hung up, so it neither answers nor closes the socket.
        request.protocol.transport = None
        transport.get_protocol().connection_lost(None)
        transport.set_protocol(connection := self._new_websocket())
        transport.write(answer)
        connection.open(transport, address)
        return web.Response()

    def _is_own_page(self, request: web.Request, peer: str) -> bool:
        """Browsers always say where a page came from; other programs need not."""
        origin = request.headers.get("Origin")
        if origin is None:
            return True
        host = request.host
        if is_trusted(peer, self._proxies):
            host = request.headers.get("X-Forwarded-Host", host)
        try:
            return urlsplit(origin).netloc.lower() == host.lower()
        except ValueError:
            return False


def _names_this_machine(host_header: str) -> bool:
    try:
        return is_this_machine(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


class _PendingSocket(asyncio.Protocol):
    """Wraps aiohttp's protocol, so that sockets that never finish a request are limited too."""

    def __init__(
        self, inner: asyncio.Protocol, gate: Gate, origin_of: Callable[[str], str | None]
    ) -> None:
        self._inner = inner
        self._gate = gate
        self._origin_of = origin_of
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport = cast("asyncio.Transport", transport)
        self._drop = transport.abort
        self._gate.add_pending(
            self._origin_of(peer_address(transport)), self._drop, REQUESTS_AT_ONCE
        )
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(_IDLE_SECONDS, self._close_idle, transport)
        self._inner.connection_made(transport)

    def _close_idle(self, transport: asyncio.Transport) -> None:
        transport.close()
        self._timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, transport.abort)

    def data_received(self, data: bytes) -> None:
        if self._timer:
            self._inner.data_received(data)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
            self._gate.remove_pending(self._drop)
            self._inner.connection_lost(exc)

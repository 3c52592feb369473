"""The web port: the browser client's files, `/ws`, `/healthz` and `/metrics`."""

import asyncio
import hashlib
import ipaddress
import json
import logging
import mimetypes
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple, cast
from urllib.parse import urlsplit

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from battleship.server.limits import Gate, origin_of
from battleship.server.metrics import Metrics
from battleship.server.services import Services
from battleship.server.tcp import peer_address
from battleship.server.websocket import WebSocketLink

_Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Server": "battleship",
}
# Some systems' own tables get these wrong, and browsers then refuse the file.
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml", "html": "text/html"}
REQUESTS_AT_ONCE = 6  # for each page that a browser loads
_IDLE_SECONDS = 15.0
_HEARTBEAT_SECONDS = 30.0

# aiohttp would log a traceback for every port scanner.
_http_logger = logging.getLogger(f"{__name__}.http")
_http_logger.addFilter(lambda record: _http_logger.isEnabledFor(logging.DEBUG))


class _File(NamedTuple):
    body: bytes
    content_type: str
    tag: str


def _load(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, _File]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _load(item, f"{prefix}{item.name}/")
        else:
            yield prefix + item.name, _as_file(item.name, item.read_bytes())


def _as_file(name: str, body: bytes) -> _File:
    kind = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]
    tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
    return _File(body, kind or "application/octet-stream", tag)


def _is_trusted(address: str, proxies: Sequence[_Network]) -> bool:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in proxies)


def client_address(peer: str, forwarded_for: Sequence[str], proxies: Sequence[_Network]) -> str:
    """The nearest address that is not one of our proxies. What lies beyond it could be forged."""
    hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
    while hops and _is_trusted(peer, proxies):
        try:
            peer = str(ipaddress.ip_address(hops.pop().partition("%")[0]))
        except ValueError:
            return "unknown"
    return peer


class WebPort:
    def __init__(self, services: Services, text_port: int | None) -> None:
        settings = services.settings
        self._services = services
        self._proxies = cast("Sequence[_Network]", settings.trusted_proxy)
        self._files = dict(_load(files("battleship") / "web"))
        # So that the page can tell a friend with a terminal where to connect.
        terminal = {"port": text_port, "tls": settings.tls_cert is not None}
        module = f"export default {json.dumps(terminal)};\n"
        self._files["js/terminal.js"] = _as_file("terminal.js", module.encode())
        self._metrics = Metrics(services)
        self._gate = services.gate
        app = web.Application()
        app.router.add_get("/ws", self._websocket)
        app.router.add_get("/healthz", self._health)
        app.router.add_get("/metrics", self._measure)
        app.router.add_get("/{path:.*}", self._file)
        app.on_response_prepare.append(_add_headers)
        self._runner = web.AppRunner(app, access_log=None, logger=_http_logger, shutdown_timeout=1)

    def origin_of(self, peer: str) -> str | None:
        return None if _is_trusted(peer, self._proxies) else origin_of(peer)

    async def start(self) -> Callable[[], asyncio.Protocol]:
        await self._runner.setup()
        server = self._runner.server
        assert server is not None
        return lambda: _Doorman(server(), self._gate, self.origin_of)

    async def stop(self) -> None:
        await self._runner.cleanup()

    async def _file(self, request: web.Request) -> web.Response:
        file = self._files.get(request.match_info["path"] or "index.html")
        if file is None:
            return web.Response(status=404, text="There is no such page.\n")
        if request.headers.get("If-None-Match") == file.tag:
            return web.Response(status=304, headers={"ETag": file.tag})
        charset = "utf-8" if file.content_type.startswith("text/") else None
        return web.Response(
            body=file.body,
            content_type=file.content_type,
            charset=charset,
            headers={"ETag": file.tag},
        )

    async def _health(self, request: web.Request) -> web.Response:
        if self._services.store.healthy:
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
            self._services.stats.refusals["origin"] += 1
            return web.Response(status=403, text="Only this server's own pages may connect.\n")
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS,
            compress=False,
            max_msg_size=self._services.settings.max_line * 16,
        )
        await socket.prepare(request)
        cast("_Doorman", transport.get_protocol()).let_stay()
        address = client_address(peer, request.headers.getall("X-Forwarded-For", []), self._proxies)
        await WebSocketLink(self._services, socket, transport).run(address)
        return socket

    def _is_own_page(self, request: web.Request, peer: str) -> bool:
        """Browsers always say where a page came from; other programs need not."""
        origin = request.headers.get("Origin")
        if origin is None:
            return True
        host = request.host
        if _is_trusted(peer, self._proxies):
            host = request.headers.get("X-Forwarded-Host", host)
        try:
            return urlsplit(origin).netloc.lower() == host.lower()
        except ValueError:
            return False


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


class _Doorman(asyncio.Protocol):
    """Stands before aiohttp, so that sockets that never finish a request are limited too."""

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
        self._timer = loop.call_later(_IDLE_SECONDS, self._send_away, transport)
        self._inner.connection_made(transport)

    def _send_away(self, transport: asyncio.Transport) -> None:
        transport.close()
        self._timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, transport.abort)

    def let_stay(self) -> None:
        self._gate.remove_pending(self._drop)
        if self._timer:
            self._timer.cancel()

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

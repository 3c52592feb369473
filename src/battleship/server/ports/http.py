"""The web port: the browser client's files, `/ws`, `/healthz` and `/metrics`."""

import asyncio
import json
import logging
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import cast
from urllib.parse import urlsplit

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from battleship.server.address import is_this_machine, public_url
from battleship.server.limits import Gate, origin_of
from battleship.server.ports.metrics import Metrics
from battleship.server.ports.page import browser_client
from battleship.server.ports.proxies import Networks, client_address, is_trusted
from battleship.server.ports.tcp import peer_address
from battleship.server.ports.websocket import WebSocketConnection, accept_handshake
from battleship.server.settings import Settings
from battleship.store.base import Store

_POLICY = (
    "default-src 'none'; script-src 'self' {script_hashes}; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Server": "battleship",
}
_FOR_EVER = "max-age=31536000, immutable"
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))", re.IGNORECASE)
REQUESTS_AT_ONCE = 6  # for each page that a browser loads
_IDLE_SECONDS = 15.0
_STALLED_SECONDS = 60.0  # the system takes output in large pieces, so slow progress shows late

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
        self._proxies = cast("Networks", tuple(settings.trusted_proxy))
        self._settings, self._ports = settings, ports
        self._page = browser_client()
        policy = _POLICY.format(script_hashes=" ".join(self._page.script_hashes))
        self._headers = {"Content-Security-Policy": policy, **_HEADERS}
        self._routes: Mapping[str, Callable[[web.BaseRequest], web.Response]] = {
            "/ws": self._websocket,
            "/healthz": self._health,
            "/metrics": self._measure,
            "/js/terminal.js": self._terminal_module,
        }
        # The listener's sockets have their keep-alive already.
        self._server = web.Server(
            self._answer, access_log=None, logger=_http_logger, tcp_keepalive=False
        )

    def origin_of(self, peer: str) -> str | None:
        return None if is_trusted(peer, self._proxies) else origin_of(peer)

    def new_protocol(self) -> asyncio.Protocol:
        return _PendingSocket(self._server(), self._gate, self.origin_of)

    async def stop(self) -> None:
        self._server.pre_shutdown()
        await self._server.shutdown(1)

    async def _answer(self, request: web.BaseRequest) -> web.Response:
        if request.method in ("GET", "HEAD"):
            response = self._routes.get(request.path, self._file)(request)
        else:
            response = web.Response(status=405, headers={"Allow": "GET,HEAD"})
        response.headers.update(self._headers)
        response.headers.setdefault("Cache-Control", "no-cache")
        return response

    def _file(self, request: web.BaseRequest) -> web.Response:
        file = self._page.files.get(request.path[1:] or "index.html")
        if file is None:
            return web.Response(status=404, text="There is no such page.\n")
        headers = {"ETag": f'W/"{file.tag}"', "Vary": "Accept-Encoding"}
        if file.lasting:
            headers["Cache-Control"] = _FOR_EVER
        if any(known.value == file.tag for known in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        headers["Content-Type"] = file.content_type
        if _TAKES_GZIP.search(request.headers.get("Accept-Encoding", "")):
            return web.Response(body=file.gzipped, headers=headers | {"Content-Encoding": "gzip"})
        return web.Response(body=file.content, headers=headers)

    def _terminal_module(self, request: web.BaseRequest) -> web.Response:
        """So that the page can tell a friend where to connect, by terminal or by link."""
        settings = self._settings
        terminal = {"port": self._ports.get("text"), "tls": settings.tls_cert is not None}
        # Whoever came by another address has one that works, and need not learn a private one.
        local = _names_this_machine(request.host)
        url = public_url(settings, self._ports["web"]) if local else settings.public_url
        values = {"terminal": terminal, "publicUrl": url}
        module = "".join(f"export const {name} = {json.dumps(values[name])};\n" for name in values)
        return web.Response(text=module, content_type="text/javascript")

    def _health(self, request: web.BaseRequest) -> web.Response:
        if self._store.healthy:
            return web.Response(text="ok\n")
        return web.Response(status=503, text="paused: the database cannot be written\n")

    def _measure(self, request: web.BaseRequest) -> web.Response:
        return web.Response(
            body=self._metrics.render(), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    def _websocket(self, request: web.BaseRequest) -> web.Response:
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

    def _is_own_page(self, request: web.BaseRequest, peer: str) -> bool:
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


class _PendingSocket(asyncio.Protocol):
    """Wraps aiohttp's protocol, to count the socket and to close it once it is idle."""

    def __init__(
        self, inner: asyncio.Protocol, gate: Gate, origin_of: Callable[[str], str | None]
    ) -> None:
        self._inner = inner
        self._gate = gate
        self._origin_of = origin_of
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._drop = self._transport.abort
        self._gate.add_pending(
            self._origin_of(peer_address(transport)), self._drop, REQUESTS_AT_ONCE
        )
        self._after(_IDLE_SECONDS, self._close_if_idle)
        self._inner.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if self._timer:
            self._after(_IDLE_SECONDS, self._close_if_idle)
            self._inner.data_received(data)

    def _close_if_idle(self, queued_before: int = 0) -> None:
        """Nothing has come for a while, but an answer may still be on its way out."""
        queued = self._transport.get_write_buffer_size()
        if not queued:
            if not self._transport.is_closing():
                self._transport.close()
            self._after(_STALLED_SECONDS, self._drop)  # TLS waits for the peer to close too
        elif queued == queued_before:
            self._drop()
        else:
            self._after(_STALLED_SECONDS, partial(self._close_if_idle, queued))

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, action)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
            self._gate.remove_pending(self._drop)
            self._inner.connection_lost(exc)

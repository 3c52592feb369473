"""A listening socket, with or without TLS."""

import asyncio
import errno
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from battleship._tasks import Tasks
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.server.limits import Gate, origin_of
from battleship.server.settings import BadSetting

_BACKLOG = 16_384
_HANDSHAKE_SECONDS = 10.0
_ACCEPT_RETRY_SECONDS = 0.1
_KEEPALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 4}

_NewProtocol = Callable[[], asyncio.Protocol]


class CannotListen(BattleshipError):
    pass


class Listener:
    def __init__(self, host: str, port: int, name: str) -> None:
        """Takes the port, or raises `CannotListen`."""
        self._socket = _bind(host, port, name)
        self.port: int = self._socket.getsockname()[1]
        self.origin_of: Callable[[str], str | None] = origin_of
        self.sockets_each = 1
        self._server: asyncio.Server | None = None
        self._tasks = Tasks(OSError)

    async def start(self, protocol: _NewProtocol, gate: Gate, tls: ssl.SSLContext | None) -> None:
        if tls:
            self._tasks.start(self._accept_with_tls(protocol, gate, tls))
        else:
            loop = asyncio.get_running_loop()
            self._server = await loop.create_server(protocol, sock=self._socket)
        # Given to asyncio, the backlog would also be how many accepts it tries in one go.
        self._socket.listen(_BACKLOG)

    async def close(self) -> None:
        if self._server:
            self._server.close()
        await self._tasks.cancel()
        self._socket.close()

    async def _accept_with_tls(
        self, protocol: _NewProtocol, gate: Gate, tls: ssl.SSLContext
    ) -> None:
        """`create_server` would tell us of a socket only once its handshake is over."""
        loop = asyncio.get_running_loop()
        self._socket.setblocking(False)
        while True:
            try:
                accepted, (peer, *_) = await loop.sock_accept(self._socket)
            except OSError:  # such as no file descriptor left
                await asyncio.sleep(_ACCEPT_RETRY_SECONDS)
                continue
            handshake = self._tasks.start(
                loop.connect_accepted_socket(
                    protocol, accepted, ssl=tls, ssl_handshake_timeout=_HANDSHAKE_SECONDS
                )
            )
            handshake.add_done_callback(lambda task: gate.remove_pending(task.cancel))
            await asyncio.sleep(0)  # once it has begun, cancelling it closes the socket
            gate.add_pending(self.origin_of(peer), handshake.cancel, self.sockets_each)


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
    # Send each line at once, and notice peers that vanish. Accepted sockets inherit this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _KEEPALIVE.items():
        with suppress(AttributeError, OSError):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
    return listener


def tls_context(cert: Path | None, key: Path | None) -> ssl.SSLContext | None:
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

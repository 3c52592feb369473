"""The text protocol over WebSocket: one line a message, on our own transport and with no task.

Frames are read here, since the library's general reader would add a third to the cost of a move.
"""

import asyncio
import re
from collections.abc import Mapping
from functools import lru_cache

from websockets.exceptions import ProtocolError
from websockets.frames import Close, CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.utils import accept_key

from battleship.protocol.lines import KEEP_BAD_BYTES
from battleship.protocol.messages import Bye
from battleship.server.limits import Bucket
from battleship.server.ports.outbox import Outbox
from battleship.server.ports.tcp import TcpConnection
from battleship.server.sessions.connection import Connections, NewSession
from battleship.server.settings import Settings

_KEY = re.compile(r"[A-Za-z0-9+/]{22}==$")
_HEARTBEAT_SECONDS = 25.0
_LINES_A_MESSAGE = 16
"""A message this many times as long as a line may be ends the connection."""
_FINAL = _MASKED = 0x80
_MORE, _TEXT, _BINARY, _CLOSE, _PING, _PONG = 0, 1, 2, 8, 9, 10
_WHOLE_TEXT = _FINAL + _TEXT
_LONGEST_SHORT = 125
"""A longer frame has its length in two more bytes, or in eight."""


class _Broken(Exception):
    """With the code and the reason for which the connection fails."""


def accept_handshake(headers: Mapping[str, str]) -> bytes | None:
    """The answer to a request for a WebSocket, or None if it is no such request."""
    key, connection = headers.get("Sec-WebSocket-Key", ""), headers.get("Connection", "")
    asked = headers.get("Upgrade", "").lower(), headers.get("Sec-WebSocket-Version")
    if asked != ("websocket", "13") or "upgrade" not in connection.lower() or not _KEY.match(key):
        return None
    return (
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        f"Sec-WebSocket-Accept: {accept_key(key)}\r\n\r\n"
    ).encode()


@lru_cache(maxsize=1024)
def _header(length: int) -> bytes:
    """That of a text frame from a server depends on nothing else."""
    frame = Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)
    return frame[: len(frame) - length]


@lru_cache(maxsize=4)
def _frames(lines: bytes) -> bytes:
    """Once, however many viewers get these lines."""
    parts: list[bytes] = []
    for line in lines.splitlines():
        parts += _header(len(line)), line
    return b"".join(parts)


class WebSocketConnection(TcpConnection):
    """`open` it once the handshake is over."""

    __slots__ = ("_extra_frames", "_heartbeat", "_longest", "_parts", "_silences", "_unparsed")

    def __init__(
        self, connections: Connections, outbox: Outbox, settings: Settings, new_session: NewSession
    ) -> None:
        super().__init__(connections, outbox, settings, "web", new_session)
        self.encode = _frames
        self._longest = settings.max_line * _LINES_A_MESSAGE
        self._silences = -1
        self._extra_frames = Bucket(per_second=200, capacity=1200)
        """Beyond one for each read."""
        self._unparsed = b""
        self._parts: bytearray | None = None
        """Of a message in several frames: its kind, and then its bytes so far."""

    def open(self, transport: asyncio.Transport, address: str) -> None:
        self._beat()
        super().open(transport, address)

    def data_received(self, data: bytes) -> None:
        self._silences = 0
        if self._unparsed:
            data, self._unparsed = self._unparsed + data, b""
        at, size = 0, len(data)
        try:
            while at + 1 < size and not self._closing:
                start, length = at + 6, data[at + 1] - _MASKED
                if not 0 <= length <= _LONGEST_SHORT:
                    start, length = self._long_length(data, at)
                if start + length > size:
                    break
                head, at = data[at], start + length
                payload = apply_mask(data[start:at], data[start - 4 : start])
                if head == _WHOLE_TEXT and not self._parts:
                    self.session.receive_line(payload.decode())
                else:
                    self._take_other_frame(head, payload)
                if at < size and not self._extra_frames.take():
                    self.session.end(Bye("flood", "that is too many WebSocket frames"))
        except UnicodeDecodeError:
            self._fail(CloseCode.INVALID_DATA, "a text message must be UTF-8")
        except _Broken as broken:
            self._fail(*broken.args)
        except Exception:
            self.report_fault()
        if at < size and not self._closing:
            self._unparsed = data[at:]

    def _long_length(self, data: bytes, at: int) -> tuple[int, int]:
        """Where the payload starts, and its length. Both may lie beyond what has arrived."""
        if data[at + 1] < _MASKED:
            raise _Broken(CloseCode.PROTOCOL_ERROR, "a client's frames must be masked")
        mask = at + (4 if data[at + 1] == _MASKED + _LONGEST_SHORT + 1 else 10)
        if (length := int.from_bytes(data[at + 2 : mask])) > self._longest:
            raise _Broken(CloseCode.MESSAGE_TOO_BIG, "that message is too long")
        return mask + 4, length

    def _take_other_frame(self, head: int, payload: bytes) -> None:
        kind = head & ~_FINAL  # with the reserved bits, which no kind has
        if kind >= _CLOSE:
            self._take_control_frame(head, payload)
            return
        if kind > _BINARY or (kind == _MORE) == (self._parts is None):
            raise _Broken(CloseCode.PROTOCOL_ERROR, "that frame cannot come here")
        parts = self._parts = self._parts or bytearray([kind])
        parts += payload
        if len(parts) > self._longest + 1:
            raise _Broken(CloseCode.MESSAGE_TOO_BIG, "that message is too long")
        if head >= _FINAL:
            self._parts, errors = None, "strict" if parts[0] == _TEXT else KEEP_BAD_BYTES
            self.session.receive_line(parts[1:].decode("utf-8", errors))

    def _fail(self, code: CloseCode, reason: str) -> None:
        self._close(Close(code, reason).serialize())
        self.session.lost(cleanly=False)

    def _take_control_frame(self, head: int, payload: bytes) -> None:
        kind = head - _FINAL
        if kind not in (_CLOSE, _PING, _PONG) or len(payload) > _LONGEST_SHORT:
            raise _Broken(CloseCode.PROTOCOL_ERROR, "there is no such frame")
        if kind == _PING:
            self._send_frame(Opcode.PONG, payload)
        elif kind == _CLOSE:
            try:
                Close.parse(payload)
            except (ProtocolError, UnicodeDecodeError):
                raise _Broken(CloseCode.PROTOCOL_ERROR, "that is no way to close") from None
            self._close(payload)
            self.session.input_ended()  # commands sent before the close still count

    def eof_received(self) -> bool:
        return False

    def connection_lost(self, exc: Exception | None) -> None:
        self._heartbeat.cancel()
        super().connection_lost(exc)

    def hang_up(self) -> None:
        self._close(Close(CloseCode.NORMAL_CLOSURE, "").serialize())

    def _close(self, payload: bytes) -> None:
        self._send_frame(Opcode.CLOSE, payload)
        super().hang_up()

    def _send_frame(self, opcode: Opcode, payload: bytes) -> None:
        if not self._closing:
            self.flush_all()
            self._unsent = Frame(opcode, payload).serialize(mask=False)
            self.flush()

    def _beat(self) -> None:
        """Pings keep a proxy from closing a quiet connection, and show when a phone has gone."""
        self._heartbeat = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, self._beat)
        self._silences += 1
        if self._silences > 2 and self._transport.is_reading():
            self.abort()
        elif self._silences:
            self._send_frame(Opcode.PING, b"")

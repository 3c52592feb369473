"""The text protocol over WebSocket: one line a message, on our own transport and with no task."""

import asyncio
import codecs
import logging
from collections.abc import Mapping
from functools import lru_cache
from http import HTTPStatus
from typing import cast

from websockets import Headers, Request, ServerProtocol
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

from battleship.protocol.messages import Bye
from battleship.server.limits import Bucket
from battleship.server.ports.outbox import Outbox
from battleship.server.ports.tcp import TcpConnection
from battleship.server.sessions.connection import Connections, NewSession
from battleship.server.settings import Settings

logger = logging.getLogger(__name__)
logger.setLevel(logging.WARNING)  # the library would log every frame, and tokens with them

_HEARTBEAT_SECONDS = 25.0
_LINES_A_MESSAGE = 16
"""A message this many times as long as a line may be ends the connection."""
_PARSED_AT_ONCE = 2048
_Utf8Decoder = codecs.getincrementaldecoder("utf-8")
_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)
# Nearly every frame that arrives is a short, whole text, with two bytes for its kind and length.
# The library's general code for those would add a third to the cost of a move.
_WHOLE_TEXT, _MASKED, _SHORT = 0x81, 0x80, 126


def accept_handshake(headers: Mapping[str, str]) -> bytes | None:
    """The answer to a request for a WebSocket, or None if it is no such request."""
    names = ("Connection", "Upgrade", "Sec-WebSocket-Key", "Sec-WebSocket-Version")
    wanted = {name: headers.get(name, "") for name in names}  # it would refuse an odd cookie
    if not all(value.isascii() and value.isprintable() for value in wanted.values()):
        return None
    handshake = ServerProtocol(logger=logger)
    answer = handshake.accept(Request("/ws", Headers(wanted)))
    handshake.parser.close()  # or the two would keep each other until a full collection
    return answer.serialize() if answer.status_code == HTTPStatus.SWITCHING_PROTOCOLS else None


@lru_cache(maxsize=1024)
def _header(length: int) -> bytes:
    """That of a text frame from a server depends on nothing else."""
    frame = Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)
    return frame[: len(frame) - length]


@lru_cache(maxsize=4)
def _frames(lines: bytes) -> bytes:
    """Once, however many viewers get these lines."""
    return b"".join([_header(len(line)) + line for line in lines.splitlines()])


def _unmask(payload: bytes, mask: bytes) -> bytes:
    length = len(payload)
    repeated = (mask * (length // 4 + 1))[:length]
    return (int.from_bytes(payload) ^ int.from_bytes(repeated)).to_bytes(length)


def _size_as_sent(frame: Frame) -> int:
    length = len(frame.data)
    return length + (6 if length < _SHORT else 8 if length < 1 << 16 else 14)


class WebSocketConnection(TcpConnection):
    """`open` it once the handshake is over."""

    __slots__ = (
        "_frames_allowed",
        "_heartbeat",
        "_mid_message",
        "_silences",
        "_unparsed",
        "_utf8",
        "_websocket",
    )

    def __init__(
        self, connections: Connections, outbox: Outbox, settings: Settings, new_session: NewSession
    ) -> None:
        super().__init__(connections, outbox, settings, "web", new_session)
        longest = settings.max_line * _LINES_A_MESSAGE
        self._websocket = Protocol(Side.SERVER, state=State.OPEN, max_size=longest, logger=logger)
        self._silences = -1
        self._frames_allowed = Bucket(per_second=200, capacity=1200)
        self._unparsed, self._mid_message = 0, False
        self._utf8: codecs.IncrementalDecoder | None = None
        """Checks the text message that is arriving."""

    def open(self, transport: asyncio.Transport, address: str) -> None:
        self._beat()
        super().open(transport, address)

    def data_received(self, data: bytes) -> None:
        if self._closing:
            return
        self._silences = 0
        length = len(data) - 6  # after the header and the mask
        if (
            0 <= length < _SHORT
            and data[0] == _WHOLE_TEXT
            and data[1] == _MASKED + length
            and not (self._unparsed or self._mid_message)
            and (text := _unmask(data[6:], data[2:6])).isascii()
        ):
            self._deliver_text(text, whole=True)
        else:
            self._parse(data)

    def _deliver_text(self, text: bytes, *, whole: bool) -> None:
        text = text.replace(b"\n", b" ")  # a line break must not make a second command
        self.deliver(text + b"\n" if whole else text)

    def _parse(self, data: bytes) -> None:
        websocket = self._websocket
        self._frames_allowed.give(1)  # one for each read is no flood
        self._unparsed += len(data)
        for start in range(0, len(data), _PARSED_AT_ONCE):
            websocket.receive_data(data[start : start + _PARSED_AT_ONCE])
            frames = cast("list[Frame]", websocket.events_received())
            if not self._frames_allowed.take(len(frames)):
                self.session.end(Bye("flood", "that is too many WebSocket frames"))
                return
            for frame in frames:
                self._unparsed -= _size_as_sent(frame)
                if frame.opcode in _DATA:
                    if not self._is_well_encoded(frame):
                        self._fail(CloseCode.INVALID_DATA, "a text message must be UTF-8")
                        return
                    self._mid_message = not frame.fin
                    self._deliver_text(bytes(frame.data), whole=frame.fin)
        if answers := websocket.data_to_send():  # to a ping, a close or a broken frame
            super().write(b"".join(answers))
            if websocket.state is not State.OPEN:
                self.hang_up()
                if websocket.close_rcvd:
                    self.session.input_ended()  # commands sent before the close still count
                else:
                    self.session.lost(cleanly=False)

    def _is_well_encoded(self, frame: Frame) -> bool:
        if frame.opcode is not Opcode.CONT:
            self._utf8 = _Utf8Decoder() if frame.opcode is Opcode.TEXT else None
        try:
            if self._utf8:
                self._utf8.decode(frame.data, final=frame.fin)
        except UnicodeDecodeError:
            return False
        return True

    def _fail(self, code: CloseCode, reason: str) -> None:
        self._websocket.fail(code, reason)
        self._write_control_frames()
        self.hang_up()
        self.session.lost(cleanly=False)

    def eof_received(self) -> bool:
        return False

    def connection_lost(self, exc: Exception | None) -> None:
        self._heartbeat.cancel()
        self._websocket.parser.close()  # or it and the protocol would keep each other
        super().connection_lost(exc)

    def write(self, data: bytes) -> None:
        super().write(_frames(data))

    def write_to_spectator(self, data: bytes, picture: bytes) -> None:
        super().write_to_spectator(_frames(data), picture and _frames(picture))

    def hang_up(self) -> None:
        if self._websocket.state is State.OPEN:
            self._websocket.send_close(CloseCode.NORMAL_CLOSURE)
            self._write_control_frames()
        super().hang_up()

    def _write_control_frames(self) -> None:
        super().write(b"".join(self._websocket.data_to_send()))

    def _beat(self) -> None:
        """Pings keep a proxy from closing a quiet connection, and show when a phone has gone."""
        self._heartbeat = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, self._beat)
        self._silences += 1
        if self._silences > 2 and self._transport.is_reading():
            self.abort()
        elif self._silences and self._websocket.state is State.OPEN:
            self._websocket.send_ping(b"")
            self._write_control_frames()

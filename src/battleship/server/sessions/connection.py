"""A connection as a session sees it, whether it is TCP or WebSocket, and all that are open."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Protocol

from battleship.protocol.messages import Bye, Message, Paused, Resumed
from battleship.server.limits import Bucket, Gate, NoRoom, origin_of
from battleship.server.stats import Stats

logger = logging.getLogger(__name__)


class Receiver(Protocol):
    """A session, as its connection sees it."""

    @property
    def name(self) -> str | None: ...

    def start(self) -> None: ...

    def receive(self, data: bytes) -> None: ...

    def receive_line(self, line: str) -> None:
        """Without its line break."""

    def notice(self, message: Message) -> None: ...

    def input_ended(self) -> None: ...

    def output_drained(self) -> None: ...

    def end(self, bye: Bye | None = None) -> None: ...

    def drop(self) -> None: ...

    def lost(self, *, cleanly: bool) -> None: ...


class Connection(ABC):
    __slots__ = ("address", "congested", "connections", "origin", "port", "session")

    address: str
    origin: str | None
    """What limits by address count it under."""
    session: Receiver
    """Replaced when a player goes over to the raw protocol, and gone once the connection is."""

    def __init__(self, connections: "Connections", port: str) -> None:
        self.connections = connections
        self.port = port
        self.congested = False
        """So much output is queued that no more should be asked for."""

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Whole lines. Never waits: a reader that falls too far behind is dropped."""

    @abstractmethod
    def write_to_spectator(self, data: bytes, picture: bytes) -> None:
        """As `write`, but players come first, and a newer picture replaces one not yet sent."""

    @abstractmethod
    def hang_up(self) -> None:
        """Close, once what was written has gone."""

    @abstractmethod
    def abort(self) -> None:
        """Close at once."""

    @abstractmethod
    def set_reading(self, reading: bool) -> None: ...

    @abstractmethod
    def acknowledge(self) -> None:
        """The peer may be holding more back until it hears that this much has arrived."""

    @abstractmethod
    def before_sending(self, job: Callable[[], None]) -> None:
        """Do it in this tick or the next, in time for its lines to share a write with others."""

    def report_fault(self) -> None:
        """Call it while handling an exception from the session."""
        logger.exception("fault in the connection from %s", self.address)
        self.session.drop()


NewSession = Callable[[Connection], Receiver]


class Connections:
    """Those that have been let in."""

    def __init__(self, gate: Gate, stats: Stats) -> None:
        self._gate, self._stats = gate, stats
        self._open: set[Connection] = set()
        self._paused = False
        self._warnings = Bucket(per_second=5, capacity=100)

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._open))

    def __len__(self) -> int:
        return len(self._open)

    def __contains__(self, connection: Connection) -> bool:
        return connection in self._open

    def add(self, connection: Connection, address: str, new_session: NewSession) -> None:
        """Start its session, or turn it away."""
        connection.address, connection.origin = address, origin_of(address)
        connection.session = session = new_session(connection)
        try:
            self._gate.enter(connection.origin)
        except NoRoom as error:
            self.count_refusal(error.code)
            session.end(Bye(error.code, str(error)))
            return
        self._open.add(connection)
        self._stats.connections[connection.port] += 1
        session.start()
        if self._paused:
            session.notice(Paused())

    def remove(self, connection: Connection, *, cleanly: bool) -> None:
        if connection in self._open:
            self._open.remove(connection)
            self._gate.leave(connection.origin)
            self._stats.connections[connection.port] -= 1
            connection.session.lost(cleanly=cleanly)
            del connection.session  # or the two would keep each other until a full collection

    def drop_slow_reader(self, connection: Connection) -> None:
        self.count_refusal("slow-reader")
        who = connection.session.name or connection.address
        self.warn(f"{who} was dropped: it does not read what it is sent")
        connection.abort()

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        for connection in self:
            connection.session.notice(Paused() if paused else Resumed())

    def count_refusal(self, code: str) -> None:
        self._stats.refusals[code] += 1

    def warn(self, text: str) -> None:
        """Log something that strangers can cause at will, unless there has been too much of it."""
        if self._warnings.take():
            logger.warning("%s", text)

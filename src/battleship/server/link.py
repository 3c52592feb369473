"""A connection as a session sees it, whether it is TCP or WebSocket."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from battleship.protocol.messages import Bye
from battleship.server.limits import NoRoom, origin_of

if TYPE_CHECKING:
    from battleship.server.services import Services
    from battleship.server.session import Session

logger = logging.getLogger(__name__)


class Link(ABC):
    __slots__ = ("_admitted", "address", "origin", "port", "services", "session")

    session: Session
    """Replaced when a player goes over to the raw protocol, and gone once the link closes."""

    def __init__(self, services: Services, port: str) -> None:
        self.services = services
        self.port = port
        self._admitted = False

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Whole lines. Never waits: a reader that falls too far behind is dropped."""

    @abstractmethod
    def hang_up(self) -> None:
        """Close, once what was written has gone."""

    @abstractmethod
    def abort(self) -> None:
        """Close at once."""

    @abstractmethod
    def set_reading(self, reading: bool) -> None: ...

    def acknowledge(self) -> None:  # noqa: B027 - only TCP has anything to do
        """The peer may be holding more back until it hears that this much has arrived."""

    def _opened(self, address: str, new_session: Callable[[Link], Session]) -> None:
        services = self.services
        self.address, self.origin = address, origin_of(address)
        self.session = new_session(self)
        try:
            services.gate.enter(self.origin)
        except NoRoom as error:
            self._complain(error.code, f"was turned away: {error}")
            self.session.end(Bye(error.code, str(error)))
            return
        self._admitted = True
        services.links.add(self)
        services.stats.connections[self.port] += 1
        self.session.start()

    def data_received(self, data: bytes) -> None:
        try:
            self.session.receive(data)
        except Exception:
            logger.exception("fault in the connection from %s", self.address)
            self.session.drop()

    def _fell_behind(self) -> None:
        self._complain("slow-reader", "was dropped: it does not read what it is sent")
        self.abort()

    def _complain(self, code: str, what: str) -> None:
        self.services.stats.refusals[code] += 1
        if self.services.complaints.take():
            logger.warning("%s %s", self.session.name or self.address, what)

    def _closed(self, *, cleanly: bool) -> None:
        if self._admitted:
            self._admitted = False
            self.services.gate.leave(self.origin)
            self.services.links.discard(self)
            self.services.stats.connections[self.port] -= 1
            self.session.lost(cleanly=cleanly)
            del self.session  # or the two would keep each other until a full collection

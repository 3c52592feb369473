"""What a connection is to the lobby, in either protocol: a name, and a place at one table."""

from abc import ABC, abstractmethod

from battleship.core.news import Update
from battleship.protocol.errors import Banned, HelloFirst, InternalFault
from battleship.protocol.messages import Bye, Message
from battleship.server.fair_share import Share
from battleship.server.games.actions import Disconnected
from battleship.server.games.table import Table
from battleship.server.lobby.accounts import Identity
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.rooms import Rooms
from battleship.server.sessions.connection import Connection


class Session(ABC):
    __slots__ = (
        "_presence",
        "_rooms",
        "_said_goodbye",
        "connection",
        "gone",
        "identity",
        "name",
        "owner",
        "replaced",
        "seat",
        "share",
        "table",
    )

    forfeits_on_leaving = False
    confirms = False

    def __init__(
        self, connection: Connection, share: Share, presence: Presence, rooms: Rooms
    ) -> None:
        self.share = share
        self.connection = connection
        self._presence, self._rooms = presence, rooms
        self.identity: Identity | None = None
        self.name: str | None = None
        self.owner: str | None = None
        self.table: Table | None = None
        self.seat: int | None = None
        self.gone = False
        self.replaced = self._said_goodbye = False

    @property
    def own_clock(self) -> int | None:
        """Milliseconds a turn, if they are not what the rules say."""
        return None

    @abstractmethod
    def hear(self, update: Update) -> None: ...

    @abstractmethod
    def hear_room(self, message: Message | None, speaker: str | None = None) -> None: ...

    @abstractmethod
    def notice(self, message: Message) -> None: ...

    def input_ended(self) -> None:
        self.end()

    def output_drained(self) -> None:  # noqa: B027 - a raw bot is asked one thing at a time
        pass

    def take_name(self, identity: Identity) -> None:
        self.identity, self.name, self.owner = identity, identity.name, identity.key
        self._presence.hold(identity, self)

    def signed_in(self) -> Identity:
        if self.identity is None:
            raise HelloFirst("say HELLO <name> first, or HELLO alone to be a guest")
        return self.identity

    def go_to(self, table: Table) -> None:
        """Leave any other table, and hear this one's story."""
        if self.gone:  # while its seat was being stored
            self._report_gone(table)
            return
        if table is self.table:
            table.detach(self)
        elif self.table:
            self.leave_table(quietly=table.opened.origin == self.table.code and not table.ended)
        self.table = table
        table.attach(self)
        if self.seat is not None:
            table.wake()

    def leave_table(self, *, quietly: bool = False, declines: bool = True) -> None:
        """Go on to something else, which turns down any rematch unless not `declines`."""
        table, seat = self.table, self.seat
        self.table = self.seat = None
        if table:
            table.detach(self)
            if self.identity is None or seat is None or quietly:
                pass
            elif table.is_in(seat) or (self.gone and not self._said_goodbye):
                self._rooms.away(table, self.identity)
            else:
                self._rooms.left(table, self.identity, declines=declines)

    def end(self, bye: Bye | None = None) -> None:
        if bye and not self.gone:
            self._said_goodbye = bye.reason == "quit"
            self.notice(bye)
        self.lost(cleanly=bye is None or bye.reason == "quit")
        self.connection.hang_up()

    def replace(self) -> None:
        self.replaced = True
        self.end(Bye("replaced", "your name has connected from somewhere else"))

    def ban(self) -> None:
        self.end(Bye(Banned.code, str(Banned())))

    def drop(self) -> None:
        self.end(Bye(InternalFault.code, str(InternalFault())))

    def lost(self, *, cleanly: bool) -> None:
        """The connection is over, one way or another."""
        if self.gone:
            return
        self.gone = True
        if self.identity:
            self._presence.release(self.identity, self)
        if (table := self.table) and self.seat is not None:
            table.detach(self)
            self._report_gone(table)  # first, since it decides how long the seat is kept
        self.leave_table(quietly=self.replaced or self.forfeits_on_leaving, declines=False)

    def _report_gone(self, table: Table) -> None:
        if self.owner and not self.replaced:
            table.submit(Disconnected(self.owner, for_good=self.forfeits_on_leaving))
